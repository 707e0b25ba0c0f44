<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** What would bring more hits, and at most how many. */
final class Advice
{
    /** The names of some reasons (see ext/lib/observe/reason.h), what those reads do, and what to do about it. */
    private const REMEDIES = [
        [['PRESENT_TIME'], 'use NOW() or the like', 'see selectcache.now_ttl'],
        [['IN_TRANSACTION', 'AUTOCOMMIT_OFF'], 'are inside transactions', 'see selectcache.transactions'],
        [['LACKS_GRANT'], 'lack a grant', 'run selectcache doctor --dsn'],
        [['OUTSIDE_CACHED'], 'are outside cached()', 'set selectcache.mysqlnd = all'],
        [['CHANGED_WITHOUT_LOG'], 'were needlessly invalidated by table', 'use selectcached as clock servers'],
        [['CHANGED_BY_TABLE'], 'were needlessly invalidated by table', 'set selectcache.invalidation = rows'],
        [['EVERYTHING_CHANGED'], 'followed DDL, or something that invalidates everything', 'see the writes below'],
        [['NOT_SHARED'], 'cannot be shared, as the login has no password', 'set selectcache.secret'],
        [['EXPIRED'], 'had expired', 'raise selectcache.ttl'],
        [
            ['KEEPS_MISSING'],
            'never repeat, or read rows that keep changing',
            'if they carry tracing comments, see selectcache.ignore_comments',
        ],
        [['CACHE_PAUSED'], 'came during a pause', 'run selectcache resume'],
        [['SERVER_DOWN', 'NO_CLOCKS', 'HOSTS_DISAGREE'], 'met a fault of the servers', 'run selectcache doctor'],
        [['NO_FOLLOWER'], 'found no follower up to date', 'check selectcache-follow'],
        [['BAD_SETTING'], 'ran on a host with a bad setting', 'run selectcache doctor on each'],
    ];
    private const CHANGES = ['CHANGED_WITHOUT_LOG', 'CHANGED_BY_TABLE', 'EVERYTHING_CHANGED'];
    private const LEAST_SHARE = 0.02;

    /** @return list<string> the greatest gain first */
    public static function for(Shape $all): array
    {
        $advice = [];
        foreach (self::REMEDIES as [$names, $what, $remedy]) {
            $count = min($all->reads(), array_sum(array_intersect_key($all->reasons, array_flip($names))));
            // A narrower invalidation cannot spare the reads whose rows did change.
            $count = in_array($names[0], self::CHANGES, true) ? min($count, $all->counts['needless']) : $count;
            if ($count > self::LEAST_SHARE * $all->reads()) {
                $share = Text::share($count, $all->reads());
                $best = Text::share(min($all->reads(), $all->counts['hits'] + $count), $all->reads());
                $advice["$share of reads $what: $remedy. Hits could rise to $best."] = $count;
            }
        }
        arsort($advice);

        return array_keys($advice);
    }
}
