<?php

declare(strict_types=1);

namespace Bench\Faults;

use Harness\CacheServer;
use Harness\Schema;

/** What a warm page of five tables asks of each clock server, when its worker knows few tables or many. */
final class Readings
{
    private const TABLES_PER_PAGE = 5;
    private const PAGES = 300;
    private const COUNTERS = ['cmd_get', 'journal_reads', 'log_reads'];

    public static function createTables(Schema $schema, int $tables): void
    {
        $create = static fn (int $number): string => "CREATE TABLE t$number (id INT PRIMARY KEY)";
        $schema->sql(implode(';', array_map($create, range(1, $tables))));
    }

    /** @return array<string, int|float> for one page, on the clock server that gets more */
    public static function measure(Schema $schema, string $build, int $tables): array
    {
        // Without repeats, no note of these writes arrives while the pages are counted.
        $site = new Site($schema, $build, 1, entriesApart: true, ini: ['selectcache.assume_no_replicas' => 1]);
        $site->visit(Site::path('write-tables', 1, $tables));
        $site->visit(Site::path('read-tables', 1, $tables));
        $site->visit(Site::path('read-tables', 1, $tables));

        $selects = $site->selects();
        $before = array_map(self::totals(...), $site->clockServers);
        foreach (range(1, self::PAGES) as $page) {
            $site->visit(Site::path('read-tables', 1 + $page * self::TABLES_PER_PAGE % $tables, self::TABLES_PER_PAGE));
        }
        $after = array_map(self::totals(...), $site->clockServers);
        $row = [];
        foreach (['commands', 'bytes'] as $figure) {
            $growth = static fn (array $first, array $last): int => $last[$figure] - $first[$figure];
            $row[$figure] = max(array_map($growth, $before, $after)) / self::PAGES;
        }
        $row['database queries'] = ($site->selects() - $selects) / self::PAGES;
        $site->stop();

        return $row;
    }

    /** @return array{commands: int, bytes: int} */
    private static function totals(CacheServer $server): array
    {
        $stats = $server->stats();

        return [
            'commands' => array_sum(array_intersect_key($stats, array_flip(self::COUNTERS))),
            'bytes' => $stats['bytes_read'] + $stats['bytes_written'],
        ];
    }
}
