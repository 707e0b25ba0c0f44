<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\Hosts;

/** The last minute of all workers, from the summaries that ext/lib/observe/statistics.h describes. */
final class Statistics
{
    public const SECONDS = 60;
    public const PERIOD = 5;

    private const SLOTS = 1024;
    private const MOST_SHAPES = 10_000;
    private const MOST_CAUSES = 20_000;

    /** Where less than this share of a second's summaries is left, they are too few to estimate from. */
    private const LEAST_SAMPLE = 1 / 16;

    private const WORKER_COLUMNS = ['host', 'sapi', 'version', 'mysqlnd', 'invalidation', 'clock servers'];

    /** How far back the counts reach: less than SECONDS if many workers have overwritten the older summaries. */
    public readonly int $seconds;

    /** The sum of all statements. Its reasons go by their names, and those of a shape by their texts. */
    public readonly Shape $all;

    /** @var list<Shape> the sum of each PERIOD, oldest first */
    public readonly array $periods;

    /** @var array<string, array<string, string>> the kinds of PHP that were heard from */
    public array $workers = [];

    /** @var array<int|string, Shape> by id */
    public array $shapes = [];

    /** @var array<string, string> a text of each reason for no hit that was met, by its name */
    public array $reasonTexts = [];

    public readonly PageCauses $pageCauses;
    public readonly HostTiers $tiers;

    /** @var array<int|string, string> whole texts, by id */
    private array $wholes = [];

    /** @var array<string, int|float> misses, by the read, write and clock of an "outdated" line */
    private array $causes = [];

    /** @param list<array{age: int, server: int, text: string}> $summaries lines not understood are passed over */
    public function __construct(array $summaries)
    {
        $this->all = new Shape('');
        $this->pageCauses = new PageCauses();
        $this->tiers = new HostTiers();
        $this->periods = array_map(static fn (): Shape => new Shape(''), range(1, self::SECONDS / self::PERIOD));
        usort($summaries, static fn (array $left, array $right): int => $left['age'] <=> $right['age']);
        $samples = self::samples($summaries);
        $scarce = array_key_first(array_filter($samples, static fn (float $left): bool => $left < self::LEAST_SAMPLE));
        $this->seconds = $scarce === null ? self::SECONDS : max(1, $summaries[$scarce]['age']);
        foreach ($summaries as $index => ['age' => $age, 'text' => $text]) {
            if ($scarce === null || $age < $this->seconds) {
                $this->addSummary($text, 1 / max($samples[$index], self::LEAST_SAMPLE), $age);
            }
        }
        foreach (array_intersect_key($this->wholes, $this->shapes) as $id => $whole) {
            $this->shapes[$id]->whole = $whole;
        }
        foreach ($this->causes as $cause => $count) {
            $this->addCause($count, ...explode("\t", $cause));
        }
    }

    public static function take(): self
    {
        return new self(Hosts::summaries());
    }

    public function span(): string
    {
        return $this->seconds === self::SECONDS ? 'last minute' : "last $this->seconds s";
    }

    public function hosts(): int
    {
        return count(array_unique(array_column($this->workers, 'host')));
    }

    /** @return list<Shape> those that took the most database time */
    public function costliestReads(int $count): array
    {
        return $this->ranked($count, static fn (Shape $shape): int|float => $shape->reads() > 0
            ? $shape->counts['database_time']
            : 0);
    }

    /** @return list<Shape> those that caused the most misses */
    public function costliestWrites(int $count): array
    {
        return $this->ranked($count, static fn (Shape $shape): int|float => array_sum($shape->victims));
    }

    /**
     * @param callable(Shape): (int|float) $weigh
     * @return list<Shape>
     */
    private function ranked(int $count, callable $weigh): array
    {
        $shapes = array_filter($this->shapes, static fn (Shape $shape): bool => $weigh($shape) > 0);
        usort($shapes, static fn (Shape $left, Shape $right): int => $weigh($right) <=> $weigh($left));

        return array_slice($shapes, 0, $count);
    }

    /**
     * For each summary, the share of those of its age that are left: each newer one on its server took a slot.
     *
     * @param list<array{server: int}> $summaries newest first
     * @return list<float>
     */
    private static function samples(array $summaries): array
    {
        $seen = [];
        $samples = [];
        foreach ($summaries as ['server' => $server]) {
            $newer = $seen[$server] ?? 0;
            $seen[$server] = $newer + 1;
            // The few of a single worker never overwrite each other.
            $samples[] = $newer < self::SLOTS / 32 ? 1.0 : 1.0 - $newer / self::SLOTS;
        }

        return $samples;
    }

    private function addSummary(string $text, float $weight, int $age): void
    {
        $period = $this->periods[max(0, count($this->periods) - 1 - intdiv($age, self::PERIOD))];
        $worker = [];
        foreach (explode("\n", $text) as $line) {
            $columns = explode("\t", $line);
            $kind = array_shift($columns);
            match ([$kind, count($columns)]) {
                ['worker', 6] => $worker = $this->workers[$line] = array_combine(self::WORKER_COLUMNS, $columns),
                ['totals', count(Shape::TOTALS)] => $this->addTotals(self::counts($columns, $weight), $period),
                ['shape', count(Shape::COUNTS) + 4] => $this->addShape($columns, $weight),
                ['whole', 2] => $this->wholes[$columns[0]] = $columns[1],
                ['outdated', 4] => $this->noteCause($columns, $weight),
                ['tier', 3] => $this->tiers->add($worker, $age, ...array_map(intval(...), $columns)),
                ['missed', 3], ['refused', 3] =>
                    $this->pageCauses->add($kind, $columns[0], $columns[1], $weight * (int) $columns[2]),
                default => null,
            };
        }
    }

    /**
     * @param list<string> $columns
     * @return array<string, int|float>
     */
    private static function counts(array $columns, int|float $weight): array
    {
        $weigh = static fn (string $count): int|float => $weight * (int) $count;

        return array_combine(array_slice(Shape::TOTALS, 0, count($columns)), array_map($weigh, $columns));
    }

    /** @param array<string, int|float> $counts */
    private function addTotals(array $counts, Shape $period): void
    {
        $this->all->add($counts);
        $period->add($counts);
    }

    /** @param list<string> $columns */
    private function addShape(array $columns, int|float $weight): void
    {
        [$name, $reason, $text] = array_slice($columns, -3);
        $counts = self::counts(array_slice($columns, 1, -3), $weight);
        $this->all->explain($name, $counts);
        $this->reasonTexts[$name] = $reason;
        if (isset($this->shapes[$columns[0]]) || count($this->shapes) < self::MOST_SHAPES) {
            $shape = $this->shapes[$columns[0]] ??= new Shape($text);
            $shape->add($counts);
            $shape->explain($reason, $counts);
        }
    }

    /**
     * For later, since another summary may bring the texts.
     *
     * @param list<string> $columns
     */
    private function noteCause(array $columns, float $weight): void
    {
        $count = $weight * (int) array_pop($columns);
        $cause = implode("\t", $columns);
        if (isset($this->causes[$cause]) || count($this->causes) < self::MOST_CAUSES) {
            $this->causes[$cause] = ($this->causes[$cause] ?? 0) + $count;
        }
    }

    private function addCause(int|float $count, string $readId, string $writeId, string $clock): void
    {
        $write = $this->shapes[$writeId] ?? $this->shapes["on $clock"] ??= new Shape("(other changes to $clock)");
        $read = $this->shapes[$readId]->text ?? "(reads of $clock)";
        $write->victims[$read] = ($write->victims[$read] ?? 0) + $count;
    }
}
