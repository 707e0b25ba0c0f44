<?php

declare(strict_types=1);

namespace ServerBench;

/** Prints each figure beside memcached's as soon as it is known, and saves them all as JSON. */
final class Report
{
    private const LINE = "%-52s %13s %13s %7s  %s\n";

    /** @var list<array<string, mixed>> */
    private array $rows = [];

    public function __construct()
    {
        printf(self::LINE, 'Measure', 'selectcached', 'memcached', 'Ratio', 'Target');
    }

    /**
     * @param array{selectcached: float|int, memcached: float|int} $figures
     * @param ?float $atLeast and $atMost bound the ratio of the two
     */
    public function compare(string $measure, array $figures, ?float $atLeast = null, ?float $atMost = null): void
    {
        $ratio = fdiv($figures['selectcached'], $figures['memcached']);
        [$target, $met] = match (true) {
            $atLeast !== null => [sprintf('at least %.2fx', $atLeast), $ratio >= $atLeast],
            $atMost !== null => [sprintf('at most %.2fx', $atMost), $ratio <= $atMost],
            default => [null, null],
        };
        $this->add($measure, $figures, is_finite($ratio) ? $ratio : null, $target, $met);
    }

    /** @param array{selectcached: float|int|string, memcached: float|int|string} $figures */
    public function add(string $measure, array $figures, ?float $ratio, ?string $target, ?bool $met): void
    {
        $this->rows[] = ['measure' => $measure, ...$figures, 'ratio' => $ratio, 'target' => $target, 'met' => $met];
        printf(
            self::LINE,
            $measure,
            self::format($figures['selectcached']),
            self::format($figures['memcached']),
            $ratio === null ? '' : sprintf('%.2fx', $ratio),
            $target === null ? '' : "$target: " . ($met ? 'met' : 'NOT MET'),
        );
    }

    public function save(string $path): void
    {
        is_dir(dirname($path)) || mkdir(dirname($path));
        file_put_contents($path, json_encode($this->rows, JSON_PRETTY_PRINT | JSON_THROW_ON_ERROR) . "\n");
        echo "\nWritten to $path\n";
    }

    private static function format(float|int|string $figure): string
    {
        return is_string($figure) ? $figure : number_format($figure, is_float($figure) && $figure < 1000 ? 1 : 0);
    }
}
