<?php

declare(strict_types=1);

namespace Bench;

use Harness\CacheServer;
use Harness\Programs;
use Harness\Service;
use Harness\ShopStack;
use Harness\WebServer;

/** The servers that the suites measure, each started when first needed, and the way that they take turns. */
final class Lab
{
    private ?ShopStack $stack = null;
    private int $namespaces = 0;

    /** @var list<callable(): void> */
    private array $toStop = [];

    public function __construct(public readonly Options $options)
    {
    }

    public function stack(): ShopStack
    {
        if ($this->stack === null) {
            // With a size of 0, MariaDB's query cache costs nothing until a suite gives it memory.
            $queryCache = ['--query-cache-type=1', '--query-cache-size=0'];
            $database = ShopStack::startDatabase(options: [...$queryCache, '--max-connections=500']);
            $products = $this->options->quick ? 10_000 : 100_000;
            $this->stack = ShopStack::start($products, progress: Progress::show(...), database: $database);
            $memcached = Programs::installed('memcached');
            $stock = array_map(static fn () => CacheServer::start(program: $memcached), $this->stack->servers);
            putenv('SHOP_MEMCACHED=' . CacheServer::addresses($stock));
        }

        return $this->stack;
    }

    /** The shop as `./run demo` serves it. */
    public function demo(): WebServer
    {
        return $this->serving($this->stack()->serve());
    }

    /**
     * Each shop and worker has a namespace of its own, so that no variant's writes or entries reach another.
     *
     * @param array<string, scalar> $ini
     * @param ?string $extension the file of another build
     */
    public function shop(Variant $variant, array $ini = [], int $workers = 4, ?string $extension = null): WebServer
    {
        putenv("SHOP_VARIANT=$variant->value");

        return $this->serving($this->stack()->serve(
            ini: $ini + ($extension === null ? $this->options->ini : []) + $variant->ini() + $this->newNamespace(),
            workers: $workers,
            application: 'bench/shop',
            extension: $extension ?? $variant->usesExtension(),
        ));
    }

    /** @param array<string, scalar> $ini */
    public function worker(Variant $variant, array $ini = []): Worker
    {
        $worker = new Worker($this->stack(), $variant, $ini + $this->options->ini + $this->newNamespace());
        $this->toStop[] = $worker->stop(...);

        return $worker;
    }

    public function latestNamespace(): string
    {
        return "n$this->namespaces";
    }

    /** @return list<CacheServer> */
    public function cacheServers(int $count, ?string $program = null): array
    {
        return array_map(fn () => $this->untilTidied(CacheServer::start(program: $program)), range(1, $count));
    }

    /**
     * @template T of Service
     * @param T $service
     * @return T
     */
    public function untilTidied(Service $service): Service
    {
        $this->toStop[] = $service->stop(...);

        return $service;
    }

    public function serving(WebServer $web): WebServer
    {
        $this->untilTidied($web->fpm);

        return $this->untilTidied($web);
    }

    /** Stops what one suite started, and empties the cache servers for the next. */
    public function tidy(): void
    {
        while ($stop = array_pop($this->toStop)) {
            $stop();
        }
        foreach ($this->stack?->servers ?? [] as $server) {
            $server->command('flush_all');
        }
    }

    /** The length of one measurement. */
    public function seconds(int $usually): int
    {
        return $this->options->quick ? 1 : $usually;
    }

    /**
     * Takes each measurement in turn, round after round, so that a change in the machine's load falls on all alike.
     *
     * @param array<string, callable(): array<string, int|float>> $measurements
     * @return array<string, array<string, int|float>> the median of each figure
     */
    public function interleave(string $subject, int $rounds, array $measurements, int $quickRounds = 1): array
    {
        $rounds = $this->options->quick ? $quickRounds : $rounds;
        $samples = [];
        foreach (range(1, $rounds) as $round) {
            foreach ($measurements as $name => $measure) {
                Progress::show("$subject: round $round of $rounds", $name);
                foreach ($measure() as $figure => $value) {
                    $samples[$name][$figure][] = $value;
                }
            }
        }

        return array_map(static fn (array $figures): array => array_map(self::median(...), $figures), $samples);
    }

    /** @param list<int|float> $values an odd number of them */
    public static function median(array $values): int|float
    {
        sort($values);

        return $values[intdiv(count($values), 2)];
    }

    /** @return array<string, string> */
    private function newNamespace(): array
    {
        $this->namespaces++;

        return ['selectcache.namespace' => $this->latestNamespace()];
    }
}
