<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Progress;
use Bench\Usage;
use Bench\Variant;
use Harness\Wait;

/** Whether memory stays flat while a small local tier keeps evicting. Growth counts from the first tenth. */
final class Memory extends Measurements
{
    private const LOCAL_SIZE = 2 * 1024 * 1024;
    private const QUERIES = 1_000_000;
    private const STEPS = 10;

    public function run(int $requests): void
    {
        $scale = $this->lab->options->quick ? 10 : 1;
        $ini = ['selectcache.local_size' => self::LOCAL_SIZE, 'selectcache.shared_size' => '1M'];
        $rows = [
            number_format($requests / $scale) . ' requests' => $this->underFpm($ini, $requests / $scale),
            number_format(self::QUERIES / $scale) . ' CLI queries' => $this->inOneProcess($ini, self::QUERIES / $scale),
        ];
        $this->report->table('A worker with local_size = 2M', $rows);
        foreach ($rows as $name => $row) {
            $share = $row['local tier KB'] * 1024 / self::LOCAL_SIZE;
            $this->report->atMost(1, "$name, local tier over local_size", $share);
            $this->report->atMost(1.05, "$name, final RSS over early", $row['final RSS KB'] / $row['early RSS KB']);
        }
    }

    /**
     * @param array<string, scalar> $ini
     * @return array<string, int|float>
     */
    private function underFpm(array $ini, int $requests): array
    {
        $shop = $this->lab->shop(Variant::Database, $ini);
        $load = $this->load($shop, $this->traffic()->requests(0));
        // Until the local tier is full, growth is expected.
        Wait::until(static function () use ($shop, $load): bool {
            $load->run(1);

            return self::statsOf($shop, '/?bar=off')['local_bytes'] > 0.95 * self::LOCAL_SIZE;
        }, 'the local tier to fill', 120);
        $load->pagesServed = 0;

        return self::watch('Requests', $shop->fpm->workerPids(), function (int $step) use ($shop, $load, $requests) {
            while ($load->pagesServed < $requests * $step / self::STEPS) {
                $load->run(1);
            }

            return self::statsOf($shop, '/?bar=off')['local_bytes'];
        });
    }

    /**
     * @param array<string, scalar> $ini
     * @return array<string, int|float>
     */
    private function inOneProcess(array $ini, int $queries): array
    {
        $worker = $this->lab->worker(Variant::Database, $ini + self::AS_IN_FPM);
        $churn = $worker->measurement('churn', $queries / self::STEPS);

        return self::watch('Queries', [$worker->pid()], static fn () => $churn()['local_bytes']);
    }

    /**
     * @param list<int> $pids
     * @param callable(int): int $takeStep returns the bytes in the local tier
     * @return array<string, int|float>
     */
    public static function watch(string $subject, array $pids, callable $takeStep): array
    {
        $localBytes = [];
        $resident = [];
        foreach (range(1, self::STEPS) as $step) {
            Progress::show("$subject: part $step of " . self::STEPS);
            $localBytes[] = $takeStep($step);
            $resident[] = Usage::mostKilobytes('VmRSS', ...$pids);
        }

        return [
            'local tier KB' => max($localBytes) / 1024,
            'early RSS KB' => $resident[0],
            'final RSS KB' => end($resident),
        ];
    }
}
