<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** What would make the site quicker. More hits are advised only where the figures show that they would pay. */
final class Advice
{
    public const LEAST_SHARE = 0.02;

    /**
     * The names of some reasons (see ext/lib/observe/reason.h), what those reads do, and what to do about it.
     * Transactions are left out: no figure tells whether their reads would hit, and trying costs round trips.
     */
    private const REMEDIES = [
        [['PRESENT_TIME'], 'use NOW() or the like', 'if their rows may be 10 s old, set selectcache.now_ttl = 10'],
        [['OUTSIDE_CACHED'], 'are outside cached()', 'set selectcache.mysqlnd = all'],
        [['CHANGED_WITHOUT_LOG'], 'were needlessly invalidated by table', 'use selectcached as clock servers'],
        [['CHANGED_BY_TABLE'], 'were needlessly invalidated by table', 'set selectcache.invalidation = rows'],
        [['EVERYTHING_CHANGED'], 'followed DDL, or something that invalidates everything', 'see the writes in top'],
        [['NOT_SHARED'], 'cannot be shared among hosts, as the login has no password', 'set selectcache.secret'],
        [['EXPIRED'], 'had expired', 'raise selectcache.ttl'],
        [
            ['KEEPS_MISSING'],
            'never repeat, or read rows that keep changing',
            'if comments vary, set selectcache.ignore_comments = 1',
        ],
        [['CACHE_PAUSED'], 'came during a pause', 'run selectcache resume'],
    ];

    /** These need mending whatever they cost. */
    private const FAULTS = [
        [['LACKS_GRANT'], 'lack a grant', 'run selectcache doctor --dsn'],
        [['SERVER_DOWN', 'NO_CLOCKS', 'HOSTS_DISAGREE'], 'met a fault of the servers', 'run selectcache doctor'],
        [
            ['NOT_SINGLE_HOST'],
            'are of a database on another host, while the clock servers are on this one',
            'if no other web host uses it, set selectcache.single_host = 1',
        ],
        [['OLD_SERVER'], 'are of a database too old to be cached', 'upgrade it to MySQL 8.0 or MariaDB 10.3, or later'],
        [['NO_FOLLOWER'], 'found no follower up to date', 'check selectcache-follow'],
        [['BAD_SETTING'], 'ran on a host with a bad setting', 'run selectcache doctor on each'],
    ];
    private const CHANGES = ['CHANGED_WITHOUT_LOG', 'CHANGED_BY_TABLE', 'EVERYTHING_CHANGED'];

    private const ON_UNSURE_GAIN = 'The gain rests on single runs, which may have been cold, so it may be a loss. '
        . 'They are timed again as they expire, or after selectcache flush.';

    /** Reads must take this many times what a hit would, since not all of them would hit. */
    private const MARGIN = 2;

    /**
     * @param list<array<string, mixed>> $servers
     * @return list<string>
     */
    public static function for(Statistics $statistics, array $servers): array
    {
        return [
            ...self::onLoss($statistics->all),
            ...($statistics->all->isGainUnsure() ? [self::ON_UNSURE_GAIN] : []),
            ...PageAdvice::for($statistics),
            ...self::onReads($statistics, self::costOfHit($statistics->all, $servers)),
        ];
    }

    /**
     * @param float $cost of a hit, in microseconds
     * @return list<string> faults, and then the greatest gain first
     */
    public static function onReads(Statistics $statistics, float $cost): array
    {
        $all = $statistics->all;
        $sum = static fn (array $figures, array $names): float =>
            array_sum(array_intersect_key($figures, array_flip($names)));
        $gains = [];
        foreach (self::FAULTS as [$names, $what, $remedy]) {
            $count = min($all->reads(), $sum($all->reasons, $names));
            if ($count > self::LEAST_SHARE * $all->reads()) {
                $gains[Text::share($count, $all->reads()) . " of reads $what: $remedy."] = INF;
            }
        }
        foreach (self::REMEDIES as [$names, $what, $remedy]) {
            $met = $sum($all->reasons, $names);
            $count = min($met, self::mostToSpare($statistics, $names[0]));
            $time = $count > 0 ? $sum($all->reasonTimes, $names) * $count / $met : 0;
            $gain = $time - $count * $cost;
            $isWorthIt = $gain > self::LEAST_SHARE * (array_sum($all->reasonTimes) + $all->counts['saved_time']);
            if ($isWorthIt && $time > self::MARGIN * $count * $cost) {
                $share = Text::share($count, $all->reads());
                $gains["$share of reads $what: $remedy. That could save up to " . Text::duration($gain) . '.'] = $gain;
            }
        }
        arsort($gains);

        return array_keys($gains);
    }

    private static function mostToSpare(Statistics $statistics, string $reason): float
    {
        return match (true) {
            // A narrower invalidation cannot spare the reads whose rows did change.
            in_array($reason, self::CHANGES, strict: true) => $statistics->all->counts['needless'],
            $reason === 'NOT_SHARED' && $statistics->hosts() < 2 => 0,
            default => $statistics->all->reads(),
        };
    }

    /**
     * At worst a hit waits for the clock servers. If the workers never did, this host's distance stands in.
     *
     * @param list<array<string, mixed>> $servers
     */
    private static function costOfHit(Shape $all, array $servers): float
    {
        $counts = $all->counts;
        $trip = $counts['server_trips'] > 0
            ? $counts['wait_time'] / $counts['server_trips']
            : max([0, ...array_column($servers, 'trip')]);

        return $trip + max(0, $counts['cache_time'] - $counts['wait_time']) / max(1, $all->reads() + $counts['writes']);
    }

    /** @return list<string> */
    private static function onLoss(Shape $all): array
    {
        $counts = $all->counts;
        if ($all->net() >= 0 || $all->reads() + $all->pages() == 0) {
            return [];
        }
        if ($counts['verified'] > $counts['hits'] / 2) {
            return ['selectcache.verify runs most hits on the database too: lower it once no rows differ.'];
        }
        if ($counts['server_trips'] > 0 && $counts['wait_time'] > $counts['cache_time'] / 2) {
            $trip = Text::duration($counts['wait_time'] / $counts['server_trips']);

            return ["The loss is mostly waiting for cache servers, $trip at a time: selectcache doctor measures "
                . 'the distance to each.'];
        }

        return [];
    }
}
