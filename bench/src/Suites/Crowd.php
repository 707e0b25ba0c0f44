<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Load;
use Bench\Progress;
use Bench\Variant;
use Bench\Worker;
use Harness\CacheServer;
use Harness\WebServer;

/** Many workers, each of which is far behind a busy table's journal whenever its turn comes. */
final class Crowd extends Measurements
{
    private const WORKERS = 64;
    private const WRITERS = 20;
    private const WRITES_PER_SECOND = 2000;

    public function run(): void
    {
        $requests = $this->traffic()->requests(0);
        $uncached = $this->load($this->lab->shop(Variant::NoCache), $requests)->run($this->lab->seconds(3));
        Progress::show('Loading every page');
        $shop = $this->visitAll($this->lab->shop(Variant::Database, workers: self::WORKERS));
        $load = $this->load($shop, $requests);
        $sameCache = ['selectcache.namespace' => $this->lab->latestNamespace()];
        $writers = array_map(fn () => $this->lab->worker(Variant::Database, $sameCache), range(1, self::WRITERS));

        // The first writes are a period of their own, because notes are repeated only after 6 s.
        $seconds = $this->lab->options->quick ? 7 : 15;
        $rows = [];
        foreach (['no writes', 'first writes', 'writes', 'writes, later'] as $name) {
            Progress::show(ucfirst($name));
            $writing = $name === 'no writes' ? [] : $writers;
            $rows[$name] = $this->measure($shop, $load, $writing, $seconds, $uncached['database queries/page']);
        }
        $this->report->table(self::WORKERS . ' workers', $rows);
        ['writes' => $early, 'writes, later' => $late] = $rows;
        $this->report->atLeast(0.95 * self::WRITES_PER_SECOND, 'writes a second', $late['writes/s']);
        $this->report->atLeast(0.95, 'hits, later over earlier', $late['hits %'] / $early['hits %']);
        $this->report->atMost(1.25, 'bytes, later over earlier', $late['bytes/page'] / $early['bytes/page']);
        $growth = $late['beside local tier KB'] / $early['beside local tier KB'];
        $this->report->atMost(1.25, 'memory beside the local tier, later over earlier', $growth);
    }

    /**
     * @param list<Worker> $writers
     * @return array<string, int|float>
     */
    private function measure(WebServer $shop, Load $load, array $writers, int $seconds, float $queriesPerPage): array
    {
        $before = ['bytes' => $this->serverTotal('bytes_written'), 'pages' => $load->pagesServed];
        $rate = intdiv(self::WRITES_PER_SECOND, self::WRITERS);
        $results = array_map(static fn (Worker $writer) => $writer->start('writeAtRate', $rate, $seconds), $writers);
        $pages = $load->run($seconds);
        $writes = array_sum(array_map(static fn (callable $result): int => $result()['writes'], $results));
        $memory = max(array_map(self::privateKilobytes(...), $shop->fpm->workerPids()));

        return [
            'writes/s' => $writes / $seconds,
            'pages/s' => $pages['pages/s'],
            'hits %' => 100 * (1 - $pages['database queries/page'] / $queriesPerPage),
            'bytes/page' => ($this->serverTotal('bytes_written') - $before['bytes'])
                / ($load->pagesServed - $before['pages']),
            'worker KB' => $memory,
            'beside local tier KB' => $memory - self::statsOf($shop, Load::PAGES['home'])['local_bytes'] / 1024,
            'journals KB' => $this->serverTotal('journal_bytes') / 1024,
        ];
    }

    private function serverTotal(string $field): int
    {
        $of = static fn (CacheServer $server): int => $server->stats()[$field];

        return array_sum(array_map($of, $this->lab->stack()->servers));
    }

    private static function privateKilobytes(int $pid): int
    {
        return preg_match('/^RssAnon:\s*(\d+)/m', (string) @file_get_contents("/proc/$pid/status"), $found)
            ? (int) $found[1]
            : throw new \RuntimeException("The worker $pid ended during the run");
    }
}
