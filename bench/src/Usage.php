<?php

declare(strict_types=1);

namespace Bench;

use Harness\CacheServer;
use Harness\Memory;

/** What processes and cache servers have used so far. */
final class Usage
{
    /** @param list<int> $pids */
    public static function cpuNanoseconds(array $pids): int
    {
        $files = array_merge(...array_map(static fn (int $pid): array => glob("/proc/$pid/task/*/schedstat"), $pids));

        return array_sum(array_map(static fn (string $file): int => (int) @file_get_contents($file), $files));
    }

    /** The greatest of one figure of /proc/PID/status, such as VmRSS. */
    public static function mostKilobytes(string $figure, int ...$pids): int
    {
        return max(array_map(static fn (int $pid): int => Memory::kilobytes($figure, $pid), $pids));
    }

    /** @param list<CacheServer> $servers */
    public static function bytesExchanged(array $servers): int
    {
        $stats = array_map(static fn (CacheServer $server): array => $server->stats(), $servers);

        return array_sum([...array_column($stats, 'bytes_read'), ...array_column($stats, 'bytes_written')]);
    }

    /**
     * Memory by PSS, so that a page which several processes share counts once.
     *
     * @param list<int> $pids
     * @return array{all: int, shared: int} kilobytes in all, and in shared mappings of about that size
     */
    public static function kilobytes(array $pids, int $sharedBytes): array
    {
        $total = ['all' => 0, 'shared' => 0];
        foreach ($pids as $pid) {
            $pattern = '/^\w+-\w+ ...(.) .*\nSize: +(\d+)(?s:.*?)^Pss: +(\d+)/m';
            preg_match_all($pattern, file_get_contents("/proc/$pid/smaps"), $mappings, PREG_SET_ORDER);
            foreach ($mappings as [, $sharing, $size, $pss]) {
                $isThatSize = abs(1024 * (int) $size - $sharedBytes) < $sharedBytes / 20;
                $total['all'] += (int) $pss;
                $total['shared'] += $sharing === 's' && $isThatSize ? (int) $pss : 0;
            }
        }

        return $total;
    }
}
