<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** What would bring more hits, and at most how many. */
final class Advice
{
    /** By a pattern for the reasons: what those reads do, and what to do about it. */
    private const REMEDIES = [
        '/present time/' => ['use NOW() or the like', 'see selectcache.now_ttl'],
        '/^(in a transaction$|autocommit is off)/' => ['are inside transactions', 'see selectcache.transactions'],
        '/ grant/' => ['lack a grant', 'run selectcache doctor --dsn'],
        '/outside cached/' => ['are outside cached()', 'set selectcache.mysqlnd = all'],
        '/keeps no journals/' => ['were invalidated by table', 'use selectcached as clock servers'],
        '/by table$/' => ['were invalidated by table', 'set selectcache.invalidation = rows'],
        '/change to everything/' => ['followed a write that invalidates everything', 'see the writes below'],
        '/expired/' => ['had expired', 'raise selectcache.ttl'],
        '/keep missing/' => ['never repeat', 'if they carry tracing comments, see selectcache.ignore_comments'],
        '/paused/' => ['came during a pause', 'run selectcache resume'],
        '/server (is down|answered)|disagree/' => ['met a fault of the servers', 'run selectcache doctor'],
    ];
    private const LEAST_SHARE = 0.02;

    /** @return list<string> the greatest gain first */
    public static function for(Shape $all): array
    {
        $advice = [];
        foreach (self::REMEDIES as $pattern => [$what, $remedy]) {
            $reasons = preg_grep($pattern, array_keys($all->reasons));
            $count = min($all->reads(), array_sum(array_intersect_key($all->reasons, array_flip($reasons))));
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
