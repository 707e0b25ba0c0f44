<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\Hosts;

/** selectcache metrics: Prometheus's text format. */
final class Metrics
{
    /** By the name of the total: the counter's name, and its help. */
    private const COUNTERS = [
        'hits' => ['hits', 'Reads that the cache answered.'],
        'misses' => ['misses', 'Reads that found no fresh entry.'],
        'bypasses' => ['bypasses', 'Reads that were not to be cached.'],
        'writes' => ['writes', 'Statements that may have changed a table.'],
        'refills' => ['refills', 'Misses whose rows were compared with the ones that a write had invalidated.'],
        'needless' => ['needless_misses', 'Refills that brought the same rows.'],
        'verified' => ['verified_hits', 'Hits that were run on the database too.'],
        'differences' => ['differences', 'Verified hits whose rows differed.'],
        'database_time' => ['database_seconds', 'Time in reads and writes that reached the database.'],
        'saved_time' => ['saved_seconds', 'Time that hits would have taken with no cache.'],
        'unsure_time' => ['unsure_seconds', 'The part of the time saved that rests on single runs, perhaps cold.'],
        'cache_time' => ['spent_seconds', 'All time that the cache took: its work, its own SQL and its waits.'],
        'wait_time' => ['wait_seconds', 'Time in the round trips of requests to cache servers.'],
        'requests' => ['requests', 'Requests that ran a statement, or looked for a memoized value or a page.'],
        'statements' => ['statements', 'Statements that the application gave in those requests.'],
        'database_trips' => ['database_trips', 'Their round trips to the database.'],
        'server_trips' => ['server_trips', 'Their round trips to cache servers.'],
        'page_hits' => ['page_hits', 'Pages that the cache answered.'],
        'page_misses' => ['page_misses', 'Pages that it lacked.'],
        'page_bypasses' => ['page_bypasses', 'Pages that it did not look for.'],
        'page_stores' => ['page_stores', 'Pages that were stored.'],
        'memo_hits' => ['memo_hits', 'Memoized values that the cache had.'],
        'memo_misses' => ['memo_misses', 'Memoized values that were computed.'],
    ];

    public static function run(): int
    {
        $namespace = self::label('namespace', ini_get('selectcache.namespace'));
        $servers = [];
        foreach (Hosts::servers() as $server) {
            $servers["$namespace," . self::label('server', $server['name'])] = $server;
        }
        // By server, since each keeps what was sent to it, and starts again from 0 when it is restarted.
        $counting = array_filter($servers, static fn (array $server): bool => $server['totals'] !== []);
        foreach (self::COUNTERS as $total => [$name, $help]) {
            $unit = str_ends_with($total, '_time') ? 1e6 : 1;
            $values = array_map(static fn (array $server): int|float => $server['totals'][$total] / $unit, $counting);
            self::show("{$name}_total", 'counter', $help, $values);
        }
        $net = static fn (array $totals): float => ($totals['saved_time'] - $totals['cache_time']) / 1e6;
        $nets = array_map(static fn (array $server): float => $net($server['totals']), $counting);
        self::show('net_seconds', 'gauge', 'Time saved less time spent. It falls while the cache is a loss.', $nets);
        $least = static fn (array $server): float => $net($server['totals']) - $server['totals']['unsure_time'] / 1e6;
        $help = 'Time saved less time spent, without the unsure savings. While it rises, the gain is sure.';
        self::show('sure_net_seconds', 'gauge', $help, array_map($least, $counting));
        self::showRecent(Statistics::take(), $namespace);
        // With no clock server to ask, neither is known.
        $isOn = static fn (string $sign): array => $counting === []
            ? []
            : [$namespace => (int) max(array_column($counting, $sign))];
        self::show('paused', 'gauge', 'Whether the cache is paused.', $isOn('isPaused'));
        self::show('follower_up', 'gauge', 'Whether a follower is up to date.', $isOn('hasFollower'));
        $answers = array_map(static fn (array $server): int => (int) $server['answers'], $servers);
        self::show('server_up', 'gauge', 'Whether the cache server answers.', $answers);

        return 0;
    }

    /** Reasons go by their names alone, since visitors can make up any number of subjects. */
    private static function showRecent(Statistics $statistics, string $namespace): void
    {
        $all = $statistics->all;
        $trips = $all->counts['requests'] == 0 ? [] : [
            "$namespace," . self::label('to', 'database') => $all->perRequest('database_trips'),
            "$namespace," . self::label('to', 'cache') => $all->perRequest('server_trips'),
        ];
        self::show('trips_per_request', 'gauge', 'Round trips of a request, in the last minute.', $trips);
        $pages = $all->pages();
        $answered = $pages > 0 ? [$namespace => $all->counts['page_hits'] / $pages] : [];
        self::show('page_hit_ratio', 'gauge', 'Share of pages that were answered, in the last minute.', $answered);
        $shares = [];
        foreach ($statistics->pageCauses->main() as ['kind' => $kind, 'name' => $name, 'count' => $count]) {
            $labels = "$namespace," . self::label('kind', $kind) . ',' . self::label('reason', Text::plain($name));
            $shares[$labels] = ($shares[$labels] ?? 0) + $count / max(1, $pages);
        }
        self::show('page_cause_ratio', 'gauge', 'Share of pages that missed, or were refused, for a reason.', $shares);
        foreach (PageAdvice::for($statistics) as $advice) {
            echo '# Advice: ', Text::plain($advice), "\n";
        }
    }

    private static function label(string $name, string $value): string
    {
        return "$name=\"" . addcslashes($value, "\\\"\n") . '"';
    }

    /** @param array<string, int|float> $values by their labels */
    private static function show(string $name, string $type, string $help, array $values): void
    {
        echo "# HELP selectcache_$name $help\n# TYPE selectcache_$name $type\n";
        foreach ($values as $labels => $value) {
            echo "selectcache_$name{", $labels, "} $value\n";
        }
    }
}
