<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Load;
use Bench\Usage;
use Bench\Variant;
use Harness\CacheServer;
use Harness\Programs;

/** The warm home page on this build and on another, each with cache servers of its own. */
final class Builds extends Measurements
{
    private const VARIANTS = [Variant::Database, Variant::Pdo];

    public function run(): void
    {
        $folders = ['this build' => dirname(Programs::extension()), 'the other' => $this->lab->options->otherBuild];
        $measurements = [];
        foreach (self::VARIANTS as $variant) {
            foreach ($folders as $build => $folder) {
                $measurements["$variant->value, $build"] = $this->prepare($variant, $folder);
            }
        }
        $rows = $this->lab->interleave('A warm page', 11, $measurements, quickRounds: 5);
        $this->report->table('A warm page of 30 queries', $rows);
        foreach (array_column(self::VARIANTS, 'value') as $name) {
            [$ours, $other] = [$rows["$name, this build"], $rows["$name, the other"]];
            $this->report->atMost(0.1, "$name, the other's queries per page", $other['database queries/page']);
            $this->report->atLeast(0.95, "$name, pages/s x the other", $ours['pages/s'] / $other['pages/s']);
            $this->report->atMost(1.05, "$name, CPU x the other", $ours['CPU µs/page'] / $other['CPU µs/page']);
        }
    }

    /** @return callable(): array<string, int|float> */
    private function prepare(Variant $variant, string $folder): callable
    {
        $servers = $this->lab->cacheServers(3, "$folder/selectcached");
        $ini = ['selectcache.servers' => CacheServer::addresses($servers)];
        $ini += $folder === $this->lab->options->otherBuild ? [] : $this->lab->options->ini;
        $shop = $this->lab->shop($variant, $ini, extension: "$folder/selectcache.so");
        $load = $this->load($shop, ['GET ' . Load::PAGES['home']]);
        $load->run(1);
        $pids = [...$shop->fpm->workerPids(), ...array_column(array_column($servers, 'process'), 'pid')];

        return function () use ($shop, $load, $pids): array {
            [$nanoseconds, $pages] = [Usage::cpuNanoseconds($pids), $load->pagesServed];
            $row = $load->run($this->lab->seconds(2));

            return $row + [
                'CPU µs/page' => (Usage::cpuNanoseconds($pids) - $nanoseconds) / 1e3 / ($load->pagesServed - $pages),
                'waits' => self::statsOf($shop, Load::PAGES['home'])['waits'],
            ];
        };
    }
}
