<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Variant;

/** What one warm read costs, by where its rows are. */
final class Reads extends Measurements
{
    private const SIZES = ['1 row' => 1, '20 rows' => 20, '1,000 rows' => 1000];

    public function run(): void
    {
        // Clocks are reused as under PHP-FPM, except for the hit from a server, which reads them every time.
        $workers = [
            'local hit' => $this->lab->worker(Variant::Database, self::AS_IN_FPM),
            'apcu_fetch' => $this->lab->worker(Variant::Apcu),
            'hit from a server' => $this->lab->worker(Variant::Database, [
                'selectcache.local_size' => 0,
                'selectcache.shared_size' => 0,
            ]),
            'php-memcached get' => $this->lab->worker(Variant::Memcached),
            'PDO, warm' => $this->lab->worker(Variant::Pdo, self::AS_IN_FPM),
            'PDO, no cache' => $this->lab->worker(Variant::NoCache),
        ];
        // Sizes are compared with each other too, so all of them take turns in one run.
        $measurements = [];
        foreach (self::SIZES as $size => $count) {
            foreach ($workers as $name => $worker) {
                $measurements["$name, $size"] = $worker->measurement('read', $count);
            }
        }
        $results = $this->lab->interleave('Reads', 11, $measurements);
        $rows = [];
        foreach (array_keys(self::SIZES) as $size) {
            foreach (array_keys($workers) as $name) {
                $rows[$name][$size] = $results["$name, $size"]['µs'];
            }
        }
        $this->report->table('Microseconds for one read', $rows);
        $this->judge($rows);
        $this->report->atMost(1, 'waits for a hit from a server', $results['hit from a server, 20 rows']['waits']);
    }

    /** @param array<string, array<string, float>> $times */
    private function judge(array $times): void
    {
        $speed = static fn (string $ours, string $peer, string $size): float
            => $times[$peer][$size] / $times[$ours][$size];
        $local = $times['local hit'];
        $this->report->atLeast(3, 'local hit of 20 rows, x apcu_fetch', $speed('local hit', 'apcu_fetch', '20 rows'));
        $this->report->atMost(1.25, 'local hit, time of 1,000 rows over 1', $local['1,000 rows'] / $local['1 row']);
        $this->report->atLeast(
            1,
            'server hit of 1,000 rows, x php-memcached',
            $speed('hit from a server', 'php-memcached get', '1,000 rows'),
        );
        $this->report->atLeast(10, 'PDO read of 20 rows, x no cache', $speed('PDO, warm', 'PDO, no cache', '20 rows'));
    }
}
