<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** The statements that differ only in their values, and what became of them. Times are in microseconds. */
final class Shape
{
    /** The counts of a summary's "shape" line, in its order. */
    public const COUNTS = [
        'hits', 'misses', 'bypasses', 'writes', 'refills', 'needless', 'verified', 'differences', 'database_time',
        'saved_time', 'cache_time',
    ];

    /** Those of its "totals" line. */
    public const TOTALS = [
        ...self::COUNTS, 'wait_time', 'memo_hits', 'memo_misses', 'page_hits', 'page_misses', 'page_bypasses',
        'page_stores', 'requests', 'statements', 'database_trips', 'server_trips',
    ];

    /** @var array<string, int|float> */
    public array $counts;

    /** @var array<string, int|float> how many of its reads reached the database, by reason */
    public array $reasons = [];

    /** @var array<int|string, int|float> of a write: the misses that it caused, by the text of the read */
    public array $victims = [];

    public function __construct(public readonly string $text)
    {
        $this->counts = array_fill_keys(self::TOTALS, 0);
    }

    /** @param array<string, int|float> $counts */
    public function add(array $counts): void
    {
        foreach ($counts as $name => $count) {
            $this->counts[$name] += $count;
        }
    }

    public function explain(string $reason, int|float $reads): void
    {
        if ($reads > 0) {
            $this->reasons[$reason] = ($this->reasons[$reason] ?? 0) + $reads;
        }
    }

    public function reads(): int|float
    {
        return $this->counts['hits'] + $this->counts['misses'] + $this->counts['bypasses'];
    }

    /** @return array<int|string, int|float> the two that it cost the most misses */
    public function mainVictims(): array
    {
        arsort($this->victims);

        return array_slice($this->victims, 0, 2, preserve_keys: true);
    }

    public function mainReason(): string
    {
        return $this->reasons === [] ? '' : (string) array_search(max($this->reasons), $this->reasons);
    }
}
