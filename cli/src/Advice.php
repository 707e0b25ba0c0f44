<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** What would bring more hits, and at most how many. */
final class Advice
{
    public const LACKS_GRANT = '/^the account needs |(needs|without) the [A-Z]+ grant/';

    /**
     * By a pattern for the reasons: what those reads do, and what to do about it. A reason can hold a table's name,
     * which no pattern may match.
     */
    private const REMEDIES = [
        '/^it uses the present time/' => ['use NOW() or the like', 'see selectcache.now_ttl'],
        '/^(in a transaction|autocommit is off)$/' => ['are inside transactions', 'see selectcache.transactions'],
        self::LACKS_GRANT => ['lack a grant', 'run selectcache doctor --dsn'],
        '/^outside cached\(\)$/' => ['are outside cached()', 'set selectcache.mysqlnd = all'],
        '/ keeps no journals$/' => ['were needlessly invalidated by table', 'use selectcached as clock servers'],
        '/, by table$/' => ['were needlessly invalidated by table', 'set selectcache.invalidation = rows'],
        '/^a change to (everything|the catalog) /' => [
            'followed DDL, or something that invalidates everything',
            'see the writes below',
        ],
        '/^not in this worker; /' => ['cannot be shared, as the login has no password', 'set selectcache.secret'],
        '/^the entry expired$/' => ['had expired', 'raise selectcache.ttl'],
        '/^queries of this shape keep missing/' => [
            'never repeat, or read rows that keep changing',
            'if they carry tracing comments, see selectcache.ignore_comments',
        ],
        '/^the cache is paused/' => ['came during a pause', 'run selectcache resume'],
        '/^(its cache server is down|no clock server answered|hosts of this namespace disagree)/' => [
            'met a fault of the servers',
            'run selectcache doctor',
        ],
        '/^selectcache\.require_follower is on/' => ['found no follower up to date', 'check selectcache-follow'],
        '/^\S+ is invalid: /' => ['ran on a host with a bad setting', 'run selectcache doctor on each'],
    ];
    private const LEAST_SHARE = 0.02;

    /** @return list<string> the greatest gain first */
    public static function for(Shape $all): array
    {
        $advice = [];
        foreach (self::REMEDIES as $pattern => [$what, $remedy]) {
            $reasons = preg_grep($pattern, array_keys($all->reasons));
            $count = min($all->reads(), array_sum(array_intersect_key($all->reasons, array_flip($reasons))));
            // A narrower invalidation cannot spare the reads whose rows did change.
            $count = preg_grep('/^a change to /', $reasons) === [] ? $count : min($count, $all->counts['needless']);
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
