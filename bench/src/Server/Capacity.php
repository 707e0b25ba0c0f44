<?php

declare(strict_types=1);

namespace Bench\Server;

/** How many items a full server holds, and in how much memory. */
final class Capacity
{
    private const MEGABYTES = 64;

    public function run(Figures $figures): void
    {
        $this->measure($figures, '32 B', 1.25, static fn () => 32);
        $this->measure($figures, '200 B', 1.10, static fn () => 200);
        $this->measure($figures, '2 KB', 1.00, static fn () => 2048);
        $this->measure($figures, 'lognormal, median 300 B', 1.00, static fn () => self::lognormal(300, 1.0));
        $this->measure($figures, 'wide lognormal, median 2 KB', 1.00, static fn () => self::lognormal(2048, 1.5));
    }

    /** @param callable(): int $length */
    private function measure(Figures $figures, string $name, float $target, callable $length): void
    {
        $results = Contender::each(self::MEGABYTES, static function (Contender $contender) use ($length): array {
            $contender->store(self::threeTimesTheMemory($length));

            return [$contender->server->stats()['curr_items'], $contender->residentMegabytes()];
        });
        $figures->compare("Items held, $name", array_map(static fn ($result) => $result[0], $results), $target);
        $resident = array_map(static fn ($result) => $result[1], $results);
        $figures->compare("Resident MiB, $name", $resident, atMost: 1.05);
    }

    /** @return \Generator<int, int> */
    private static function threeTimesTheMemory(callable $length): \Generator
    {
        for ($number = 0, $bytes = 0; $bytes < self::MEGABYTES * 3 << 20; $number++) {
            yield $number => $next = $length();
            $bytes += $next + 80;
        }
    }

    private static function lognormal(int $median, float $sigma): int
    {
        [$first, $second] = [mt_rand(1, mt_getrandmax()) / mt_getrandmax(), mt_rand() / mt_getrandmax()];
        $normal = sqrt(-2 * log($first)) * cos(2 * M_PI * $second);

        return min((int) ($median * exp($sigma * $normal)), 500_000);
    }
}
