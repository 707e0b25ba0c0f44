<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Variant;

/** The shop's home page in a long-lived worker: one process, with no web server and no start-up for a request. */
final class WorkerLoop extends Measurements
{
    private const VARIANTS = [Variant::Memcached, Variant::Apcu, Variant::Database, Variant::Pdo];
    private const QUERIES = 30;
    private const REQUESTS = 1_000_000;
    private const STEPS = 10;

    public function run(): void
    {
        $queries = $pages = [];
        foreach (self::VARIANTS as $variant) {
            $worker = $this->lab->worker($variant);
            $queries[$variant->value] = $worker->measurement('requestQueries');
            $pages[$variant->value] = $worker->measurement('requestPage');
        }
        $rows = $this->compare('The ' . self::QUERIES . ' queries of a warm request', $queries);
        $ours = $rows[Variant::Database->value];
        $this->compare('The whole page, with its HTML', $pages);
        $this->report->atLeast(10, 'queries of a request, x php-memcached', $ours['x php-memcached']);
        $this->report->atMost(1, 'waits on the network per request', $ours['waits']);
        $this->watchMemory(self::REQUESTS / ($this->lab->options->quick ? 50 : 1));
    }

    /**
     * @param array<string, callable(): array<string, int|float>> $measurements
     * @return array<string, array<string, int|float>>
     */
    private function compare(string $subject, array $measurements): array
    {
        $rows = $this->lab->interleave($subject, 11, $measurements);
        if (count(array_unique(array_column($rows, 'checksum'))) !== 1) {
            throw new \RuntimeException("$subject: the variants' results differ");
        }
        foreach ($rows as $name => $row) {
            unset($rows[$name]['checksum']);
            $rows[$name]['x php-memcached'] = $rows[Variant::Memcached->value]['µs'] / $row['µs'];
        }
        $this->report->table($subject, $rows);

        return $rows;
    }

    private function watchMemory(int $requests): void
    {
        $sizes = ['selectcache.local_size' => '2M', 'selectcache.shared_size' => '1M'];
        $worker = $this->lab->worker(Variant::Database, $sizes);
        $serve = $worker->measurement('churnRequests', $requests / self::STEPS);
        $name = number_format($requests) . ' requests';
        $row = Memory::watch('Requests', [$worker->pid()], static fn () => $serve()['local_bytes']);
        $this->report->table('A worker with local_size = 2M', [$name => $row]);
        $this->report->atMost(1.05, "$name, final RSS over early", $row['final RSS KB'] / $row['early RSS KB']);
    }
}
