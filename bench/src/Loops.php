<?php

declare(strict_types=1);

namespace Bench;

use Bench\Stores\CacheAsideStore;
use Shop\Application;
use Shop\Data\SelectCacheStore;
use Shop\Data\Store;
use Shop\Http\Request;

use function SelectCache\beginRequest;
use function SelectCache\stats;

/** The inner loops of the suites that need no web server. They run in a Worker. */
final class Loops
{
    private const COLUMNS = 'SELECT id, name, colour, price, stock, rating FROM products';
    private const LIST = self::COLUMNS . ' WHERE category_id < ? ORDER BY id LIMIT ?';
    private const ONE = self::COLUMNS . ' WHERE id = ? AND stock < ?';
    private const RANGE = self::COLUMNS . ' WHERE id >= ? ORDER BY id LIMIT 20';
    private const WRITE = 'UPDATE products SET stock = stock + 1 WHERE id = ?';
    private const WRITE_TEN = 'UPDATE products SET stock = stock + 1 WHERE id IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)';

    private const READS_PER_WRITE = 10;
    private const NANOSECONDS = 200_000_000;

    private readonly Store $store;
    private int $serial = 1_000_000;
    private int $warmUpSteps = 300;

    public function __construct(private readonly Variant $variant)
    {
        $this->store = $variant->store();
    }

    /**
     * One warm read. A peer is given its key ready-made.
     *
     * @return array<string, float>
     */
    public function read(int $rowCount): array
    {
        $store = $this->store;
        $parameters = [13, $rowCount];
        $rows = $store->query(self::LIST, $parameters);
        $read = static fn () => $store->query(self::LIST, $parameters);
        if ($store instanceof CacheAsideStore) {
            $key = "list-$rowCount";
            $store->set($key, $rows);
            $read = static fn () => $store->get($key);
        }
        if (count($rows) !== $rowCount || $read() !== $rows) {
            throw new \RuntimeException("A warm read did not give the $rowCount rows of the first");
        }

        return $this->time($read);
    }

    /**
     * The statements of the home page, as one request of a long-lived worker.
     *
     * @return array<string, int|float>
     */
    public function requestQueries(): array
    {
        $recorder = SelectCacheStore::fromEnvironment(keepsLog: true);
        self::homePage($recorder);
        $statements = $recorder->log()->statements;

        return $this->timeRequests(function () use ($statements): array {
            $results = [];
            foreach ($statements as ['sql' => $sql, 'parameters' => $parameters]) {
                $results[] = $this->store->query($sql, $parameters);
            }

            return $results;
        });
    }

    /** @return array<string, int|float> */
    public function requestPage(): array
    {
        return $this->timeRequests(fn (): string => self::homePage($this->store));
    }

    /**
     * Requests of a long-lived worker, which holds on to some results. Each has three reads of 20 lists; one in ten
     * has another of 2,000 lists, and one in a thousand writes.
     *
     * @return array{local_bytes: int} the most that the local tier held
     */
    public function churnRequests(int $requests): array
    {
        $peak = 0;
        $held = [];
        for ($count = 0; $count < $requests; $count++) {
            beginRequest();
            foreach ($count % 10 === 0 ? [20, 20, 20, 2000] : [20, 20, 20] as $lists) {
                $held[$count % 7] = $this->store->query(self::RANGE, [mt_rand(1, $lists)]);
            }
            if ($count % 1000 === 0) {
                $this->store->execute(self::WRITE, [mt_rand(1, 40)]);
                $peak = max($peak, stats()['local_bytes']);
            }
        }

        return ['local_bytes' => $peak];
    }

    /** @return array<string, float> */
    public function neverRepeat(): array
    {
        return $this->time(fn () => $this->store->query(self::ONE, [1 + $this->serial % 1000, $this->serial++]));
    }

    /** @return array<string, float> for one write and the reads that follow it */
    public function writeOtherRow(): array
    {
        return $this->readAfter(self::WRITE, [self::READS_PER_WRITE + 1]);
    }

    /** @return array<string, float> */
    public function writeSameRows(): array
    {
        return $this->readAfter(self::WRITE_TEN, []);
    }

    /** @return array<string, float> */
    public function write(): array
    {
        return $this->time(fn () => $this->store->execute(self::WRITE, [1]));
    }

    /**
     * Changes the stock of products chosen at random, but for those that are spared.
     *
     * @return array{writes: int}
     */
    public function writeAtRate(int $perSecond, int $seconds, int ...$spared): array
    {
        $products = $this->store->query('SELECT MAX(id) AS last FROM products')[0]['last'];
        $others = array_values(array_diff(range(1, $products), $spared));
        $start = hrtime(true);
        for ($writes = 0; ($elapsed = (hrtime(true) - $start) / 1e9) < $seconds; $writes++) {
            usleep((int) max(0, ($writes / $perSecond - $elapsed) * 1e6));
            $this->store->execute(self::WRITE, [$others[array_rand($others)]]);
        }

        return ['writes' => $writes];
    }

    /**
     * Reads more than the local tier can hold: nine reads in ten are of 20 lists, the rest of 2,000, and one in a
     * thousand has never been seen.
     *
     * @return array{local_bytes: int} the most that the local tier held
     */
    public function churn(int $queries): array
    {
        $peak = 0;
        for ($count = 0; $count < $queries; $count++) {
            $this->store->query(self::RANGE, [mt_rand(1, $count % 10 === 0 ? 2000 : 20)]);
            if ($count % 1000 === 0) {
                $this->store->query(self::ONE, [1, $this->serial++]);
                $peak = max($peak, stats()['local_bytes']);
            }
        }

        return ['local_bytes' => $peak];
    }

    /**
     * @param list<int> $parameters
     * @return array<string, float>
     */
    private function readAfter(string $write, array $parameters): array
    {
        return $this->time(function () use ($write, $parameters): void {
            $this->store->execute($write, $parameters);
            for ($id = 1; $id <= self::READS_PER_WRITE; $id++) {
                $this->store->query(self::ONE, [$id, PHP_INT_MAX]);
            }
        });
    }

    private static function homePage(Store $store): string
    {
        return (new Application($store, new Request('GET', '/', 0)))->respond()->body;
    }

    /** @return array{'µs': float, waits: int, checksum: int} for one request */
    private function timeRequests(callable $handle): array
    {
        $isOurs = $this->variant->usesExtension();
        $request = $isOurs ? static fn () => [beginRequest(), $handle()][1] : $handle;
        $microseconds = $this->time($request)['µs'];
        $checksum = crc32(serialize($request()));

        return ['µs' => $microseconds, 'waits' => $isOurs ? stats()['waits'] : 0, 'checksum' => $checksum];
    }

    /** @return array{'µs': float, waits: float} for one step; the waits are those on the extension's cache servers */
    private function time(callable $step): array
    {
        // A worker takes some hundred misses to give up on a query shape. The figures are of the time after that.
        for (; $this->warmUpSteps > 0; $this->warmUpSteps--) {
            $step();
        }
        $waitsBefore = stats()['waits'];
        $steps = 0;
        $start = hrtime(true);
        do {
            // Growing batches keep the reading of the clock out of the figure.
            for ($batchEnd = $steps + 1 + ($steps >> 3); $steps < $batchEnd; $steps++) {
                $step();
            }
            $elapsed = hrtime(true) - $start;
        } while ($elapsed < self::NANOSECONDS);

        return ['µs' => $elapsed / $steps / 1e3, 'waits' => round((stats()['waits'] - $waitsBefore) / $steps, 2)];
    }
}
