<?php

declare(strict_types=1);

namespace Race;

use SelectCache\Outcome;

/** Counts the reads of each way in, and of each special check. */
final class Tally
{
    public const AFTER_A_LOCK = 'after a lock';
    public const AFTER_A_NEWER_TABLE = 'after a newer table';
    public const AFTER_GET_OR_CREATE = 'after get-or-create';
    public const AFTER_ANOTHER_ROW = 'after another row';

    /** @var array<string, array{reads: int, hits: int, stale: int}> */
    public array $rows = [];

    /** Counts the latest statement. */
    public function count(string $row, bool $isStale): void
    {
        $counts = &$this->rows[$row];
        $counts ??= ['reads' => 0, 'hits' => 0, 'stale' => 0];
        $counts['reads']++;
        $counts['hits'] += \SelectCache\lastQuery()->outcome === Outcome::Hit;
        $counts['stale'] += $isStale;
    }

    /** @param array<string, array{reads: int, hits: int, stale: int}> $rows */
    public function add(array $rows): void
    {
        foreach ($rows as $row => $counts) {
            foreach ($counts as $name => $count) {
                $this->rows[$row][$name] = ($this->rows[$row][$name] ?? 0) + $count;
            }
        }
        ksort($this->rows);
    }

    public function total(string $name): int
    {
        return array_sum(array_column($this->rows, $name));
    }
}
