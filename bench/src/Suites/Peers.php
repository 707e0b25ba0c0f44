<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Load;
use Bench\Progress;
use Bench\Variant;
use Harness\WebServer;

/** The same shop code on every store. The home page, with its 30 queries, is the one measured. */
final class Peers extends Measurements
{
    private const VARIANTS = [
        Variant::NoCache, Variant::QueryCache, Variant::Memcached, Variant::Apcu, Variant::Database, Variant::Pdo,
    ];
    private const QUERIES = 30;
    private const PROBES = 101;

    public function run(): void
    {
        $shops = [];
        $measurements = [];
        foreach (self::VARIANTS as $variant) {
            $shops[$variant->value] = $shop = $this->lab->shop($variant);
            $load = $this->load($shop, ['GET ' . Load::PAGES['home']]);
            $measurements[$variant->value] = fn () => $this->measure($variant, $shop, $load);
        }
        $this->checkThatPagesAreIdentical($shops);
        $rows = $this->lab->interleave('A warm page', 5, $measurements);
        $ratio = static fn (Variant $one, Variant $other): float
            => $rows[$one->value]['pages/s'] / $rows[$other->value]['pages/s'];
        foreach (self::VARIANTS as $variant) {
            $rows[$variant->value]['x no cache'] = $ratio($variant, Variant::NoCache);
        }
        $this->report->table('A warm page of ' . self::QUERIES . ' queries', $rows);
        $this->report->atLeast(0.9, 'selectcache, x APCu', $ratio(Variant::Database, Variant::Apcu));
        $this->report->atLeast(2.5, 'selectcache, x php-memcached', $ratio(Variant::Database, Variant::Memcached));
        $this->report->atLeast(4, "selectcache, x MariaDB's cache", $ratio(Variant::Database, Variant::QueryCache));
        $this->report->atLeast(3.5, 'under PDO, x php-memcached', $ratio(Variant::Pdo, Variant::Memcached));
        $this->countTrips($shops[Variant::Database->value]);
    }

    /** @return array<string, float> */
    private function measure(Variant $variant, WebServer $shop, Load $load): array
    {
        return $this->withDatabaseFor($variant, function () use ($variant, $shop, $load): array {
            self::warm($shop);
            $hits = $this->lab->stack()->schema->server->countDuring(
                static fn () => Load::fetch($shop->url . Load::PAGES['home']),
                'Qcache_hits',
            );
            if ($hits !== ($variant === Variant::QueryCache ? self::QUERIES : 0)) {
                throw new \RuntimeException("MariaDB's query cache answered $hits queries of \"$variant->value\"");
            }

            return $load->run($this->lab->seconds(2));
        });
    }

    /** @param array<string, WebServer> $shops */
    private function checkThatPagesAreIdentical(array $shops): void
    {
        Progress::show('Checking that every variant serves the same bytes');
        foreach (Load::PAGES as $page => $path) {
            $expected = Load::fetch($shops[Variant::NoCache->value]->url . $path)->body;
            foreach ($shops as $name => $shop) {
                $fetch = static fn (): string => Load::fetch($shop->url . $path)->body;
                // Often enough for misses, hits from a server and local hits to be among them.
                $bodies = $this->withDatabaseFor(Variant::from($name), static fn () => array_map($fetch, range(1, 9)));
                if (array_unique($bodies) !== [$expected]) {
                    throw new \RuntimeException("The $page page of \"$name\" differs from the uncached one");
                }
            }
        }
    }

    /** MariaDB's query cache has memory only while it is the subject. */
    private function withDatabaseFor(Variant $variant, callable $work): mixed
    {
        $database = $this->lab->stack()->schema->server;
        if ($variant === Variant::QueryCache) {
            $database->sql('SET GLOBAL query_cache_size = 64 * 1024 * 1024');
        }
        try {
            return $work();
        } finally {
            $database->sql('SET GLOBAL query_cache_size = 0');
        }
    }

    private function countTrips(WebServer $shop): void
    {
        $database = $this->lab->stack()->schema->server;
        self::warm($shop);
        // With its persistent links gone, a page that touched the database would have to connect.
        foreach ($database->sql("SELECT id FROM information_schema.processlist WHERE user = 'shop'") as $link) {
            $database->sql("KILL {$link['id']}");
        }
        $waits = 0;
        $connections = $database->connectionsDuring(static function () use ($shop, &$waits): void {
            for ($count = 0; $count < self::PROBES; $count++) {
                $waits += self::statsOf($shop, Load::PAGES['home'])['waits'];
            }
        });
        $this->report->atMost(1, 'waits on the network per page', $waits / self::PROBES);
        $this->report->atMost(0, 'database connections per page, but for one a second', $connections / self::PROBES);
    }

    /** Gives every worker the page several times. */
    private static function warm(WebServer $shop): void
    {
        for ($count = 0; $count < 20; $count++) {
            Load::fetch($shop->url . Load::PAGES['home']);
        }
    }
}
