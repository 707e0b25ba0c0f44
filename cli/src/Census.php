<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\Fleet;

/** The last minute of all workers, from the summaries that ext/lib/session/census.h describes. */
final class Census
{
    public const SECONDS = 60;
    public const PERIOD = 5;

    private const SLOTS = 1024;
    private const WORKER_COLUMNS = ['host', 'sapi', 'version', 'mysqlnd', 'invalidation', 'clock servers'];

    /** The sum of all statements. */
    public readonly Shape $all;

    /** @var list<Shape> the sum of each PERIOD, oldest first */
    public readonly array $periods;

    /** @var array<string, array<string, string>> the kinds of PHP that were heard from */
    public array $workers = [];

    /** @var array<int|string, Shape> by id */
    private array $shapes = [];

    /** @param list<array{age: int, text: string}> $summaries lines that are not understood are passed over */
    public function __construct(array $summaries)
    {
        $this->all = new Shape('');
        $this->periods = array_map(static fn (): Shape => new Shape(''), range(1, self::SECONDS / self::PERIOD));
        $causes = [];
        usort($summaries, static fn (array $left, array $right): int => $left['age'] <=> $right['age']);
        foreach ($summaries as $newer => ['age' => $age, 'text' => $text]) {
            // In a large fleet, newer summaries have overwritten others of this age, for which it now stands.
            $weight = $newer < self::SLOTS / 32 ? 1 : self::SLOTS / max(16, self::SLOTS - $newer);
            $period = $this->periods[max(0, count($this->periods) - 1 - intdiv($age, self::PERIOD))];
            foreach (explode("\n", $text) as $line) {
                $columns = explode("\t", $line);
                match ([array_shift($columns), count($columns)]) {
                    ['worker', 6] => $this->workers[$line] = array_combine(self::WORKER_COLUMNS, $columns),
                    ['totals', 12] => $this->addTotals(self::counts($columns, $weight), $period),
                    ['shape', 15] => $this->addShape($columns, $weight),
                    ['outdated', 4] => $causes[] = [...array_slice($columns, 0, 3), $weight * (int) $columns[3]],
                    default => null,
                };
            }
        }
        foreach ($causes as $cause) {
            $this->addCause(...$cause);
        }
    }

    public static function take(): self
    {
        return new self(Fleet::summaries());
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

    /** @return list<Shape> those whose hits selectcache.verify found wrong */
    public function wrongReads(int $count): array
    {
        return $this->ranked($count, static fn (Shape $shape): int|float => $shape->counts['differences']);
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
     * @param list<string> $columns
     * @return array<string, int|float>
     */
    private static function counts(array $columns, int|float $weight): array
    {
        $weigh = static fn (string $count): int|float => $weight * (int) $count;

        return array_combine(Shape::COUNTS, array_map($weigh, $columns));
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
        [$reason, $text] = array_slice($columns, -2);
        $counts = self::counts(array_slice($columns, 1, -2), $weight);
        $shape = $this->shapes[$columns[0]] ??= new Shape($text);
        $shape->add($counts);
        $shape->explain($reason, $counts['misses'] + $counts['bypasses']);
        $this->all->explain($reason, $counts['misses'] + $counts['bypasses']);
    }

    private function addCause(string $readId, string $writeId, string $clock, int|float $count): void
    {
        $write = $this->shapes[$writeId] ?? $this->shapes["on $clock"] ??= new Shape("(other changes to $clock)");
        $read = $this->shapes[$readId]->text ?? "(reads of $clock)";
        $write->victims[$read] = ($write->victims[$read] ?? 0) + $count;
    }
}
