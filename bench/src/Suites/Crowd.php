<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Load;
use Bench\Progress;
use Bench\Usage;
use Bench\Variant;
use Bench\Worker;
use Harness\CacheServer;
use Harness\Schema;
use Harness\WebServer;

/** Many workers, each of which has missed much by the time that its turn comes. */
final class Crowd extends Measurements
{
    public const PARTS = ['pool', 'tenants', 'writes'];

    private const LARGE_POOL = 200;
    private const WORKERS = 40;
    private const TENANTS = 500;
    private const WRITERS = 10;
    private const WRITES_PER_SECOND = 1000;

    /** No entry expires during a run. */
    private const LASTING = ['selectcache.ttl' => 3600];

    /** @param list<string> $parts */
    public function run(array $parts): void
    {
        foreach (array_unique($parts ?: self::PARTS) as $part) {
            match ($part) {
                'pool' => $this->pool(),
                'tenants' => $this->tenants(),
                'writes' => $this->writes(),
            };
            $this->lab->tidy();
        }
    }

    private function pool(): void
    {
        $requests = $this->traffic()->requests(0);
        $sharedBytes = ini_parse_quantity(
            $this->lab->options->ini['selectcache.shared_size'] ?? (ini_get('selectcache.shared_size') ?: '0'),
        );
        $rows = [];
        foreach ([Variant::NoCache, Variant::Pdo] as $variant) {
            Progress::show(self::LARGE_POOL . " workers: $variant->value");
            $shop = $this->lab->shop($variant, self::LASTING, self::LARGE_POOL);
            $load = $this->load($shop, $requests);
            while ($load->pagesServed < self::LARGE_POOL * ($this->lab->options->quick ? 10 : 100)) {
                $load->run(1);
            }
            $hits = $variant->usesExtension() ? self::hits($shop, array_slice($requests, -5 * self::LARGE_POOL)) : [];
            $memory = Usage::kilobytes([$shop->fpm->process->pid, ...$shop->fpm->workerPids()], $sharedBytes);
            $rows[$variant->value] = [
                'pages' => $load->pagesServed,
                'PSS MB' => $memory['all'] / 1024,
                'beside the host tier' => ($memory['all'] - $memory['shared']) / 1024,
            ] + $hits;
            $shop->fpm->stop();
        }
        $this->report->table(self::LARGE_POOL . ' workers', $rows);
        [$plain, $cached] = array_values($rows);
        $this->report->atLeast(95, 'hits from their own host, %', $cached['own host %']);
        $this->report->atMost(1.3, 'memory, x no extension', $cached['beside the host tier'] / $plain['PSS MB']);
    }

    /**
     * @param list<string> $requests
     * @return array<string, int|float>
     */
    private static function hits(WebServer $shop, array $requests): array
    {
        $stats = array_map(static fn (string $line) => self::statsOf($shop, substr($line, strlen('GET '))), $requests);
        $hits = array_sum(array_column($stats, 'hits'));

        return [
            'hits/page' => $hits / count($stats),
            'own host %' => 100 * array_sum(array_column($stats, 'local_hits')) / max(1, $hits),
        ];
    }

    private function tenants(): void
    {
        $web = $this->serveTenants();
        $requests = array_map(static fn (int $tenant): string => "GET /?tenant=$tenant", range(1, self::TENANTS));
        $load = $this->load($web, $requests);
        Progress::show('Visiting every tenant');
        while ($load->pagesServed < self::TENANTS * ($this->lab->options->quick ? 4 : 40)) {
            $load->run(1);
        }
        $row = $this->measure($web, $load, $this->lab->seconds(5));
        $this->report->table(self::WORKERS . ' workers', [self::TENANTS . ' tenants, 6 reads a page' => $row]);
        $this->report->atMost(0.1, 'among tenants, database queries/page', $row['database queries/page']);
        $this->report->atMost(3, 'among tenants, KB/page', $row['KB/page']);
    }

    private function serveTenants(): WebServer
    {
        Progress::show('Creating ' . self::TENANTS . ' schemas');
        $database = $this->lab->stack()->schema->server;
        $table = static fn (string $name): string => "CREATE TABLE $name (id INT PRIMARY KEY, name TEXT);
            INSERT INTO $name VALUES (1, DATABASE()), (2, '$name');";
        foreach (range(1, self::TENANTS) as $tenant) {
            Schema::create($table('settings') . $table('members') . $table('posts'), "tenant$tenant", $database);
        }
        $servers = CacheServer::addresses($this->lab->stack()->servers);
        $ini = $this->lab->options->ini + self::LASTING + Variant::Pdo->ini() + ['selectcache.servers' => $servers];
        $login = ['DB_DSN' => $database->dsn(), 'DB_USERNAME' => $database->user, 'DB_PASSWORD' => $database->password];
        $root = __DIR__ . '/../../applications/tenants';

        return $this->lab->serving(WebServer::start($root, $ini, self::WORKERS, $login));
    }

    private function writes(): void
    {
        Progress::show('Loading every page');
        $requests = $this->traffic()->requests(0);
        $plain = $this->lab->shop(Variant::NoCache, workers: self::WORKERS);
        $shop = $this->visitAll($this->lab->shop(Variant::Database, self::LASTING, self::WORKERS));
        $sameCache = ['selectcache.namespace' => $this->lab->latestNamespace()];
        $writers = array_map(fn () => $this->lab->worker(Variant::Database, $sameCache), range(1, self::WRITERS));
        [$plainLoad, $load] = [$this->load($plain, $requests), $this->load($shop, $requests)];
        $shown = $this->productsShown($shop);
        $plainLoad->run(1);

        // The first writes are a period of their own, because notes are repeated only after 6 s.
        $seconds = $this->lab->options->quick ? 7 : 15;
        $rows = ['no writes' => $this->measure($shop, $load, $seconds)];
        foreach (['first writes', 'writes', 'writes, later', 'writes, no cache'] as $name) {
            Progress::show(ucfirst($name));
            [$web, $ofWeb] = $name === 'writes, no cache' ? [$plain, $plainLoad] : [$shop, $load];
            $rows[$name] = $this->measureBesideWrites($web, $ofWeb, $seconds, $writers, $shown);
        }
        $uncached = $rows['writes, no cache'];
        foreach ($rows as $name => $row) {
            $rows[$name]['hits %'] = 100 * (1 - $row['database queries/page'] / $uncached['database queries/page']);
        }
        $this->report->table(self::WORKERS . ' workers, and writes to rows that no page shows', $rows);
        ['writes' => $early, 'writes, later' => $late] = $rows;
        $this->report->atLeast(0.95 * self::WRITES_PER_SECOND, 'writes a second', $late['writes/s']);
        $this->report->atLeast(97, 'beside writes, hits %', $late['hits %']);
        $this->report->atMost(0.5, 'beside writes, CPU x no cache', $late['PHP µs/page'] / $uncached['PHP µs/page']);
        $this->report->atMost(1.25, 'bytes, later over earlier', $late['KB/page'] / $early['KB/page']);
        $this->report->atMost(1.25, "a worker's memory, later over earlier", $late['worker KB'] / $early['worker KB']);
    }

    /** @return list<int> */
    private function productsShown(WebServer $shop): array
    {
        $shown = range(1, $this->traffic()->products);
        foreach ($this->traffic()->paths() as $path) {
            preg_match_all('~/product/(\d+)~', Load::fetch($shop->url . $path)->body, $links);
            array_push($shown, ...array_map(intval(...), $links[1]));
        }

        return array_values(array_unique($shown));
    }

    /**
     * @param list<Worker> $writers
     * @param list<int> $shown
     * @return array<string, int|float>
     */
    private function measureBesideWrites(WebServer $shop, Load $load, int $seconds, array $writers, array $shown): array
    {
        $rate = intdiv(self::WRITES_PER_SECOND, self::WRITERS);
        $start = static fn (Worker $writer): callable => $writer->start('writeAtRate', $rate, $seconds, ...$shown);
        $results = array_map($start, $writers);
        $row = $this->measure($shop, $load, $seconds);
        $writes = array_sum(array_map(static fn (callable $result): int => $result()['writes'], $results));
        $memory = Usage::mostKilobytes('RssAnon', ...$shop->fpm->workerPids());

        return $row + ['writes/s' => $writes / $seconds, 'worker KB' => $memory];
    }

    /** @return array<string, int|float> the bytes are all that the cache servers exchange, with writers too */
    private function measure(WebServer $web, Load $load, int $seconds): array
    {
        $totals = fn (): array => [
            Usage::bytesExchanged($this->lab->stack()->servers),
            Usage::cpuNanoseconds($web->fpm->workerPids()),
            $load->pagesServed,
        ];
        $before = $totals();
        $result = $load->run($seconds);
        [$bytes, $nanoseconds, $pages] = array_map(static fn (int $now, int $then) => $now - $then, $totals(), $before);

        return [
            'pages/s' => $result['pages/s'],
            'database queries/page' => $result['database queries/page'],
            'KB/page' => $bytes / 1024 / $pages,
            'PHP µs/page' => $nanoseconds / 1e3 / $pages,
        ];
    }
}
