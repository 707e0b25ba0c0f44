<?php

declare(strict_types=1);

namespace Bench\Server;

/**
 * A cache is full of small items, all of them read. Then the application moves on to larger ones, which would
 * all fit, so the final hit ratio is 100%.
 */
final class SizeShift
{
    private const MEGABYTES = 64;
    private const OLD_KEYS = 700_000;
    private const OLD_LENGTH = 100;
    private const NEW_KEYS = 10_000;
    private const NEW_LENGTH = 4000;
    private const WINDOW = 2000;
    private const TARGET_SECONDS = 5;

    public function __construct(private readonly bool $quick)
    {
    }

    public function run(Figures $figures): void
    {
        $patience = $this->quick ? 6 : 120;
        $seconds = Contender::each(self::MEGABYTES, static function (Contender $contender) use ($patience): ?float {
            $contender->store(array_fill(0, self::OLD_KEYS, self::OLD_LENGTH));
            foreach (array_chunk(range(self::OLD_KEYS - 1, self::OLD_KEYS / 2), 500) as $batch) {
                $contender->readThrough($batch, self::OLD_LENGTH);
            }

            return self::secondsToRecover($contender, $patience);
        });
        $measure = 'Seconds to 90% hits after item sizes shift';
        $figures->rows[$measure] = array_map(static fn (?float $figure) => $figure ?? "over $patience", $seconds);
        $figures->report->atMost(self::TARGET_SECONDS, $measure, $seconds['selectcached'] ?? $patience);
    }

    private static function secondsToRecover(Contender $contender, int $patience): ?float
    {
        $start = hrtime(true);
        do {
            $keys = array_map(static fn () => self::OLD_KEYS + mt_rand(1, self::NEW_KEYS), range(1, self::WINDOW));
            $misses = 0;
            foreach (array_chunk($keys, 20) as $batch) {
                $misses += $contender->readThrough($batch, self::NEW_LENGTH);
            }
            $seconds = (hrtime(true) - $start) / 1e9;
        } while ($misses > self::WINDOW / 10 && $seconds < $patience);

        return $misses > self::WINDOW / 10 ? null : $seconds;
    }
}
