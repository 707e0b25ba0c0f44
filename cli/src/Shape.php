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
        ...self::COUNTS, 'wait_time', 'unsure_time', 'memo_hits', 'memo_misses', 'page_hits', 'page_misses',
        'page_bypasses', 'page_stores', 'requests', 'statements', 'database_trips', 'server_trips',
    ];

    /** @var array<string, int|float> */
    public array $counts;

    /** @var array<string, int|float> how many of its reads reached the database, by reason */
    public array $reasons = [];

    /** @var array<string, int|float> and the database's time for those */
    public array $reasonTimes = [];

    /** Its text with nothing left out, once a worker has sent that. */
    public ?string $whole = null;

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

    /** @param array<string, int|float> $counts of reads whose main reason for no hit is this */
    public function explain(string $reason, array $counts): void
    {
        $reads = $counts['misses'] + $counts['bypasses'];
        if ($reads > 0) {
            $this->reasons[$reason] = ($this->reasons[$reason] ?? 0) + $reads;
            $this->reasonTimes[$reason] = ($this->reasonTimes[$reason] ?? 0) + $counts['database_time'];
        }
    }

    /** The time that the cache saved, less all that it took. */
    public function net(): int|float
    {
        return $this->counts['saved_time'] - $this->counts['cache_time'];
    }

    /** Whether it has a gain only by savings that no second run has borne out. Only the totals can tell. */
    public function isGainUnsure(): bool
    {
        return $this->net() >= 0 && $this->net() < $this->counts['unsure_time'];
    }

    public function pages(): int|float
    {
        return $this->counts['page_hits'] + $this->counts['page_misses'] + $this->counts['page_bypasses'];
    }

    public function perRequest(string $count): float
    {
        return $this->counts[$count] / max(1, $this->counts['requests']);
    }

    public function reads(): int|float
    {
        return $this->counts['hits'] + $this->counts['misses'] + $this->counts['bypasses'];
    }

    /** @return array<int|string, int|float> those that it cost the most misses */
    public function mainVictims(int $count = 2): array
    {
        arsort($this->victims);

        return array_slice($this->victims, 0, $count, preserve_keys: true);
    }

    public function mainReason(): string
    {
        return $this->reasons === [] ? '' : (string) array_search(max($this->reasons), $this->reasons);
    }
}
