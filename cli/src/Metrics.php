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
        'saved_time' => ['saved_seconds', 'Time that the queries of the hits took when they were stored.'],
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
