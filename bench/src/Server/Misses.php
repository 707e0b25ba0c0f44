<?php

declare(strict_types=1);

namespace Bench\Server;

use Bench\Progress;
use Harness\Process;

/** Misses of an application that stores whatever it does not find, at equal memory. */
final class Misses
{
    private const TARGET = 0.90;
    private const BATCH = 16;
    private const ZIPF_KEYS = 200_000;
    private const ZIPF_EXPONENT = 0.99;
    private const SCAN_EVERY = 100_000;
    private const SCAN_LENGTH = 20_000;

    public function __construct(private readonly bool $quick, private readonly ?string $tracePath)
    {
    }

    public function run(Figures $figures): void
    {
        $zipf = self::zipfWithScans($this->quick ? 500_000 : 1_500_000);
        foreach ([[200, 8], [1000, 16]] as [$length, $megabytes]) {
            $this->measure($figures, 'Zipf with scans', $zipf, $length, $megabytes);
        }
        if ($this->tracePath === null) {
            Progress::show('Skipping the misses on a trace, because no --trace was given');

            return;
        }
        $trace = array_values(unpack('N*', Process::run(['xz', '-dcf', $this->tracePath])));
        foreach ([[200, 2], [1000, 2], [1000, 4], [4000, 2], [4000, 8]] as [$length, $megabytes]) {
            $this->measure($figures, strtok(basename($this->tracePath), '.'), $trace, $length, $megabytes);
        }
    }

    /** @param list<int> $requests a negative key belongs to a scan: no cache could hit it, so it is not counted */
    private function measure(Figures $figures, string $name, array $requests, int $length, int $megabytes): void
    {
        $misses = Contender::each($megabytes, static function (Contender $contender) use ($requests, $length): int {
            $misses = 0;
            foreach (array_chunk($requests, self::BATCH) as $batch) {
                $missed = $contender->readThrough(array_map(abs(...), $batch), $length);
                $misses += $batch[0] < 0 ? 0 : $missed;
            }

            return $misses;
        });
        $figures->compare("Misses, $name, $length B in $megabytes MB", $misses, atMost: self::TARGET);
    }

    /** @return list<int> */
    private static function zipfWithScans(int $count): array
    {
        mt_srand(1);
        $power = 1 - self::ZIPF_EXPONENT;
        $area = (self::ZIPF_KEYS + 1) ** $power - 1;
        $requests = [];
        for ($index = 1, $scanned = self::ZIPF_KEYS + 1; $index <= $count; $index++) {
            // Inverts the distribution function of the continuous power law.
            $requests[] = (int) ((1 + $area * mt_rand() / mt_getrandmax()) ** (1 / $power));
            for ($step = 0; $index % self::SCAN_EVERY === 0 && $step < self::SCAN_LENGTH; $step++) {
                $requests[] = -++$scanned;
            }
        }

        return $requests;
    }
}
