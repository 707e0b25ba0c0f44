<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** Rows with some figures before a text. */
final class Table
{
    private const COLUMN = 10;

    /**
     * @param list<string> $columns
     * @param array<int|string, Row> $rows by an id that lasts from one refresh to the next
     */
    private function __construct(
        public readonly array $columns,
        private readonly string $title,
        public readonly array $rows,
    ) {
    }

    /** @return array<string, self> by name */
    public static function all(Statistics $statistics): array
    {
        $reads = $writes = $wrong = $pages = [];
        foreach ($statistics->shapes as $id => $shape) {
            if ($shape->reads() > 0) {
                $reads[$id] = self::read($shape);
            }
            if ($shape->counts['writes'] > 0 || $shape->victims !== []) {
                $writes[$id] = self::write($shape);
            }
            if ($shape->counts['differences'] > 0) {
                $cells = [self::number($shape->counts['differences']), self::number($shape->counts['verified'])];
                $wrong[$id] = new Row($cells, $shape->text, [], $shape->whole);
            }
        }
        foreach ($statistics->pageCauses->main() as $id => ['text' => $text, 'count' => $count]) {
            $pages[$id] = new Row([self::number($count), self::share($count, $statistics->all->pages())], $text);
        }
        $differed = new self(['differed', 'verified'], 'Reads whose cached rows were wrong', $wrong);

        return [
            'Reads' => new self(['database', 'net', 'reads', 'hits'], 'Reads, and why they missed', $reads),
            'Writes' => new self(['misses', 'net', 'writes'], 'Writes, and what they invalidate', $writes),
            'Pages' => new self(['pages', 'share'], 'Why pages were not answered, or not stored', $pages),
            ...($wrong === [] ? [] : ['Differences' => $differed]),
        ];
    }

    /** @return array<int|string, Row> the greatest first */
    public function sorted(int $column = 0): array
    {
        $rows = $this->rows;
        $keys = static fn (Row $row): array => [$row->cells[$column][0], $row->cells[0][0], $row->text];
        uasort($rows, static fn (Row $left, Row $right): int => $keys($right) <=> $keys($left));

        return $rows;
    }

    /** With a mark before the column that it is sorted by. */
    public function heading(int $sorted = 0, string $mark = ''): Line
    {
        $line = new Line();
        foreach ($this->columns as $index => $name) {
            $name = ($index === $sorted ? $mark : '') . $name;
            $line->add(str_repeat(' ', self::COLUMN - Text::length($name)) . $name, Style::Heading);
        }

        return $line->add("  $this->title", Style::Heading);
    }

    /** @return list<Line> */
    public static function lines(Row $row, int $width, int $notes): array
    {
        $margin = self::COLUMN * count($row->cells) + 2;
        $lines = [self::figures($row)->add('  ' . Text::fit($row->text, $width - $margin))];
        foreach (array_slice($row->notes, 0, $notes) as $note) {
            // A narrow terminal has more room for a note under the figures than under the text.
            $indent = $width - $margin < 60 ? self::COLUMN : $margin + 2;
            $lines[] = new Line(str_repeat(' ', $indent) . Text::fit($note, $width - $indent), Style::Faint);
        }

        return $lines;
    }

    public static function figures(Row $row): Line
    {
        $line = new Line();
        foreach ($row->cells as [$value, $shown]) {
            $style = $value < 0 ? Style::Bad : (str_starts_with($shown, '+') ? Style::Good : Style::Plain);
            $line->add(str_pad($shown, self::COLUMN, pad_type: STR_PAD_LEFT), $style);
        }

        return $line;
    }

    private static function read(Shape $shape): Row
    {
        $cells = [
            [$shape->counts['database_time'], Text::duration($shape->counts['database_time'])],
            [$shape->net(), Text::change($shape->net())],
            self::number($shape->reads()),
            self::share($shape->counts['hits'], $shape->reads()),
        ];
        arsort($shape->reasons);

        return new Row($cells, $shape->text, array_map(strval(...), array_keys($shape->reasons)), $shape->whole);
    }

    private static function write(Shape $shape): Row
    {
        $cells = [
            self::number(array_sum($shape->victims)),
            $shape->counts['writes'] > 0 ? [$shape->net(), Text::change($shape->net())] : [0, '-'],
            $shape->counts['writes'] > 0 ? self::number($shape->counts['writes']) : [0, '-'],
        ];
        $notes = [];
        foreach ($shape->mainVictims(20) as $read => $count) {
            $notes[] = number_format($count) . " x $read";
        }

        return new Row($cells, $shape->text, $notes, $shape->whole);
    }

    /** @return array{int|float, string} */
    private static function number(int|float $count): array
    {
        return [$count, $count < 1e7 ? number_format($count) : number_format($count / 1e6, 1) . ' M'];
    }

    /** @return array{float, string} */
    private static function share(int|float $part, int|float $whole): array
    {
        return [$part / max(1, $whole), Text::share($part, $whole)];
    }
}
