<?php

declare(strict_types=1);

namespace Bench\Trips;

use Bench\Applications\Site;
use Bench\Usage;
use Harness\CacheServer;
use Harness\Wait;

/** One copy of an application behind the relay, and what its requests have cost. It gets one at a time. */
final class Host
{
    private const WORKERS = 16;

    /** @var list<Sequence> the requests that were counted */
    public array $sequences = [];

    /** @var list<int> */
    private readonly array $pids;

    /** @var array<int, array{requests: int, nanoseconds: int, cpu: int}> by the length of a trip */
    private array $timings = [];

    private int $bytes = 0;

    /** @param list<CacheServer> $servers */
    public function __construct(
        private readonly Site $site,
        private readonly Relay $relay,
        private readonly array $servers,
    ) {
        $fpm = $site->web->fpm;
        $fpm->configure('pm.max_children = ' . self::WORKERS);
        Wait::until(static fn (): bool => count($fpm->workerPids()) === self::WORKERS, 'the workers');
        $this->pids = $fpm->workerPids();
        $this->waitUntilIdle();
    }

    /** @param callable(Site): ?string $visit */
    public function warm(callable $visit): ?string
    {
        $this->relay->turn(0);

        return $this->visit($visit, static fn () => null);
    }

    /** @param callable(Site): ?string $visit */
    public function count(callable $visit, int $microseconds): ?string
    {
        $this->relay->turn($microseconds, $this->pids);

        return $this->visit($visit, function (string $path) use ($microseconds): void {
            $sent = $this->relay->turn($microseconds, $this->pids);
            $this->sequences[] = new Sequence($path, $sent, $this->site->schema->server->port);
        });
    }

    /** @param callable(Site): ?string $visit */
    public function time(callable $visit, int $microseconds): ?string
    {
        $this->relay->turn($microseconds);
        $before = $this->totals();
        $page = $this->visit($visit, static fn () => null);
        foreach ($this->totals() as $figure => $total) {
            $this->timings[$microseconds][$figure] ??= 0;
            $this->timings[$microseconds][$figure] += $total - $before[$figure];
        }

        return $page;
    }

    /** To and from its cache servers, since the last call. */
    public function takeBytes(): int
    {
        [$before, $this->bytes] = [$this->bytes, Usage::bytesExchanged($this->servers)];

        return $this->bytes - $before;
    }

    public function pageMilliseconds(int $microseconds): float
    {
        return $this->timings[$microseconds]['nanoseconds'] / 1e6 / $this->timings[$microseconds]['requests'];
    }

    public function cpuMilliseconds(): float
    {
        $total = fn (string $figure): int => array_sum(array_column($this->timings, $figure));

        return $total('cpu') / 1e6 / $total('requests');
    }

    /** @return array{requests: int, nanoseconds: int, cpu: int} */
    private function totals(): array
    {
        return [
            'requests' => $this->site->requests,
            'nanoseconds' => $this->site->nanoseconds,
            'cpu' => Usage::cpuNanoseconds($this->pids),
        ];
    }

    /**
     * @param callable(Site): ?string $visit
     * @param callable(string): void $afterRequest
     */
    private function visit(callable $visit, callable $afterRequest): ?string
    {
        $this->site->afterResponse = function (string $path) use ($afterRequest): void {
            $this->waitUntilIdle();
            $afterRequest($path);
        };

        return $visit($this->site);
    }

    /** An application may work on after its response. */
    private function waitUntilIdle(): void
    {
        $isBusy = static fn (int $pid): bool
            => !preg_match('/wait_for_more_packets|accept/', (string) @file_get_contents("/proc/$pid/wchan"));
        Wait::until(fn (): bool => !array_filter($this->pids, $isBusy), '/proc to show every worker in accept()');
    }
}
