<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** How quickly the web servers fill their host tiers, in which new entries overwrite the oldest. */
final class HostTiers
{
    /** @var array<string, array{host: string, size: int, first: array{int, int}, last: array{int, int}}> */
    private array $tiers = [];

    /**
     * Reports come newest first.
     *
     * @param array<string, string> $worker
     */
    public function add(array $worker, int $age, int $master, int $size, int $written): void
    {
        // Each script of the command line has a tier to itself.
        if (($worker['sapi'] ?? 'cli') !== 'cli') {
            $key = "$worker[host]\t$master\t$size";
            $this->tiers[$key] ??= ['host' => $worker['host'], 'size' => $size, 'last' => [$age, $written]];
            $this->tiers[$key]['first'] = [$age, $written];
        }
    }

    /** @return ?array{host: string, size: int, seconds: float} the full one that keeps an entry the shortest time */
    public function tightest(): ?array
    {
        $tightest = null;
        foreach ($this->tiers as ['host' => $host, 'size' => $size, 'first' => $first, 'last' => $last]) {
            if ($last[1] > max($size, $first[1]) && $first[0] > $last[0]) {
                $seconds = $size * ($first[0] - $last[0]) / ($last[1] - $first[1]);
                $tightest = $seconds < ($tightest['seconds'] ?? INF) ? compact('host', 'size', 'seconds') : $tightest;
            }
        }

        return $tightest;
    }
}
