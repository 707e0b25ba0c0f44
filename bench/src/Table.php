<?php

declare(strict_types=1);

namespace Bench;

/** Figures under a title: a row for each name, a column for each figure. */
final class Table
{
    /** @param array<string, array<string, int|float|string>> $rows */
    public function __construct(public readonly string $title, public readonly array $rows)
    {
    }

    /** Three significant digits, or all of the whole part. */
    public static function format(int|float|string $value): string
    {
        return match (true) {
            is_string($value) => $value,
            abs($value) >= 100 || round($value) == $value => number_format($value),
            default => number_format($value, abs($value) >= 10 ? 1 : (abs($value) >= 1 ? 2 : 3)),
        };
    }

    public function text(): string
    {
        $columns = array_keys(array_merge(...array_values($this->rows)));
        $lines = [[$this->title, ...$columns]];
        foreach ($this->rows as $name => $row) {
            $lines[] = ["  $name", ...array_map(static fn (string $key) => self::format($row[$key] ?? ''), $columns)];
        }
        $widthOf = static fn (int $index): int => max(array_map(mb_strlen(...), array_column($lines, $index)));
        $widths = array_map($widthOf, array_keys($lines[0]));
        $text = '';
        foreach ($lines as $cells) {
            foreach ($cells as $index => $cell) {
                $padding = str_repeat(' ', $widths[$index] - mb_strlen($cell));
                $text .= $index === 0 ? $cell . $padding : "   $padding$cell";
            }
            $text = rtrim($text) . "\n";
        }

        return $text;
    }
}
