<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** What top shows in a terminal, and what the keys do to that. */
final class Screen
{
    private const ADVICE = 'Advice';
    private const LIST_KEYS = ' q quit   ←→ list   ↑↓ choose   Enter full text   s sort   r reverse';
    private const TEXT_KEYS = ' q quit   ←→ list   ↑↓ scroll';

    private Overview $overview;

    /** @var array<string, Table> */
    private array $tables;

    private string $tab = 'Reads';
    private int $column = 0;
    private bool $isReversed = false;

    /** The id of the chosen row, or null for whichever is first. */
    private int|string|null $chosen = null;

    /** The row whose full text is shown. It stays when its statement has left the last minute. */
    private ?Row $opened = null;

    private int $firstRow = 0;
    private int $firstLine = 0;
    private int $page = 1;

    public function __construct(Overview $overview)
    {
        $this->show($overview);
    }

    public function show(Overview $overview): void
    {
        $this->overview = $overview;
        $this->tables = Table::all($overview->statistics);
        if (!in_array($this->tab, $this->tabs(), strict: true)) {
            $this->turn(0);
        } elseif ($this->opened !== null) {
            $this->opened = $this->rows()[$this->chosen] ?? $this->opened;
        }
    }

    public function press(string $key): void
    {
        $tab = (int) array_search($this->tab, $this->tabs(), strict: true);
        match ($key) {
            'left', 'right' => $this->turn($tab + ($key === 'left' ? -1 : 1)),
            'up', 'down' => $this->move($key === 'up' ? -1 : 1),
            'page up', 'page down' => $this->move($key === 'page up' ? -$this->page : $this->page),
            'home', 'end' => $this->move($key === 'home' ? -PHP_INT_MAX >> 1 : PHP_INT_MAX >> 1),
            'enter' => $this->open($this->opened === null),
            'escape' => $this->open(false),
            's' => $this->sort($this->column + 1, false),
            'r' => $this->sort($this->column, !$this->isReversed),
            default => null,
        };
    }

    /** @return list<Line> one for each row of the terminal */
    public function lines(int $height, int $width): array
    {
        $head = [(new Line(" selectcache   {$this->overview->title()}"))->asBar($width, Style::Bar)];
        if ($this->opened === null) {
            $head = [...$head, ...$this->summary(intdiv($height, 2) - 1, $width), new Line(), $this->tabLine()];
        }
        $room = max(1, $height - count($head) - 1);
        [$body, $keys] = match (true) {
            $this->opened !== null => [$this->scroll($this->fullText($width), $room), self::TEXT_KEYS . '   Esc back'],
            $this->tab === self::ADVICE => [$this->scroll($this->advice($width), $room), self::TEXT_KEYS],
            default => [$this->table($room, $width), self::LIST_KEYS],
        };
        $lines = array_slice(array_pad([...$head, ...$body], $height, new Line()), 0, $height - 1);

        return [...$lines, (new Line($keys))->asBar($width, Style::Bar)];
    }

    /** @return list<string> */
    private function tabs(): array
    {
        return [...array_keys($this->tables), self::ADVICE];
    }

    /** @return array<int|string, Row> */
    private function rows(): array
    {
        $rows = ($this->tables[$this->tab] ?? null)?->sorted($this->column) ?? [];

        return $this->isReversed ? array_reverse($rows, preserve_keys: true) : $rows;
    }

    /** @param array<int|string, Row> $rows */
    private function place(array $rows): int
    {
        return (int) array_search($this->chosen, array_keys($rows), strict: true);
    }

    private function turn(int $index): void
    {
        $tabs = $this->tabs();
        $this->tab = $tabs[($index + count($tabs)) % count($tabs)];
        $this->open(false);
        $this->sort(0, false);
    }

    private function sort(int $column, bool $isReversed): void
    {
        if ($this->opened === null) {
            $this->column = $column % count($this->tables[$this->tab]->columns ?? [0]);
            $this->isReversed = $isReversed;
            $this->chosen = null;
        }
    }

    private function move(int $steps): void
    {
        $rows = $this->rows();
        if ($this->opened !== null || $this->tab === self::ADVICE) {
            $this->firstLine = max(0, min(PHP_INT_MAX >> 1, $this->firstLine + $steps));
        } elseif ($rows !== []) {
            $this->chosen = array_keys($rows)[max(0, min(count($rows) - 1, $this->place($rows) + $steps))];
        }
    }

    private function open(bool $isOpen): void
    {
        $this->opened = null;
        $this->firstLine = 0;
        if ($isOpen) {
            $this->move(0);
            $this->opened = $this->rows()[$this->chosen ?? ''] ?? null;
        }
    }

    /** @return list<Line> the figures, and as many whole pieces of advice as fit */
    private function summary(int $room, int $width): array
    {
        $lines = array_slice($this->overview->lines($width), 0, max(0, $room));
        foreach ($this->tab === self::ADVICE ? [] : $this->overview->adviceLines($width) as $piece) {
            if (count($lines) + count($piece) >= $room) {
                break;
            }
            array_push($lines, ...$piece);
        }

        return $lines;
    }

    private function tabLine(): Line
    {
        $line = new Line();
        foreach ($this->tabs() as $tab) {
            $count = count($tab === self::ADVICE ? $this->overview->advice : $this->tables[$tab]->rows);
            $line->add(" $tab ($count) ", $tab === $this->tab ? Style::Bar : Style::Plain)->add(' ');
        }

        return $line;
    }

    /** @return list<Line> */
    private function table(int $room, int $width): array
    {
        $rows = $this->rows();
        $place = $this->place($rows);
        $rows = array_values($rows);
        $this->page = max(1, intdiv($room - 1, 2));
        $height = static fn (Row $row): int => $row->notes === [] ? 1 : 2;
        $first = max(min($this->firstRow, $place), $place - $room);
        $heights = array_map($height, array_slice($rows, $first, $place - $first + 1));
        for (; $first < $place && array_sum($heights) >= $room; $first++) {
            array_shift($heights);
        }
        $this->firstRow = $first;
        $lines = [$this->tables[$this->tab]->heading($this->column, $this->isReversed ? '▲' : '▼')];
        foreach (array_slice($rows, $first, $room, preserve_keys: true) as $index => $row) {
            $shown = Table::lines($row, $width, 1);
            $shown[0] = $index === $place ? $shown[0]->asBar($width, Style::Chosen) : $shown[0];
            array_push($lines, ...$shown);
        }

        return $rows === [] ? [...$lines, new Line("  None in the {$this->overview->statistics->span()}.")] : $lines;
    }

    /** @return list<Line> */
    private function fullText(int $width): array
    {
        $row = $this->opened;
        $note = static fn (string $text): array => Line::wrapped('  - ', $text, $width);

        return array_merge(
            [$this->tables[$this->tab]->heading(), Table::figures($row), new Line()],
            Line::wrapped('', $row->whole ?? $row->text, $width, Style::Strong),
            [new Line()],
            ...array_map($note, $row->notes),
        );
    }

    /** @return list<Line> */
    private function advice(int $width): array
    {
        $piece = static fn (string $text): array => Line::wrapped('  - ', $text, $width, Style::Warning);

        return array_merge(...array_map($piece, $this->overview->advice))
            ?: [new Line('  The figures point to no setting that would make this site quicker.')];
    }

    /**
     * @param list<Line> $lines
     * @return list<Line>
     */
    private function scroll(array $lines, int $room): array
    {
        $this->page = $room;
        $this->firstLine = max(0, min($this->firstLine, count($lines) - $room));

        return array_slice($lines, $this->firstLine, $room);
    }
}
