<?php

declare(strict_types=1);

namespace Differential\Rows;

use Random\Engine\Xoshiro256StarStar;
use Random\Randomizer;

/**
 * Seeded choices, templates, and the values that statements use. Each seed has few values, and some of them are easy
 * to confuse, so that reads and writes often meet on one row under different spellings. Each write also has a focus: a
 * table, an id that it has, one that it lacks, and two words. The write and the reads made just before it favour those.
 */
final class Grammar
{
    private const CONFUSABLE_NUMBERS = [
        [0, -1], [0, 7], [7, 8], [127, 128], [255, 300], [2147483647, 2147483648], [9007199254740992, 9007199254740993],
    ];
    private const CONFUSABLE_WORDS = [
        ['A', 'a '], ['á', 'Á', 'ä', 'ae'], ['i', 'I', 'ı'], ['ss', 'ß', 's'], ['ch', 'Ch', 'cH'], ['7', '07', '7.0'],
        ['', ' ', '0'], ["a\0", "a\t", "\0"], ['abcd', 'abcde', 'abc', 'abcd '], ['?', '😀', '😁', 'ж'],
        ["a'", 'a"', 'a\\', 'a%', 'a\\%'], ['aa', 'å', 'AA'], ['u', 'v', 'w', 'y', 'ü'], ['1', '2', 'B'], ['ab', 'a-b'],
        ['{', 'ä', '['], ['i', 'j'], ['ab', '慢'],
    ];
    private const NUMBER_SPELLINGS = [
        "'0%d'", "'%d.0'", '%d.0', '%de0', '+%d', "' %d'", "'%d '", '00%d', '0x%02x', "b'%b'", '%d.4', '%d.6', "'%d.6'",
        "'%dx'", '-%d', '- -%d', '(%d)', "'%de0'", '%d0e-1', '%d + 1', '%d * 2', "'+%d'", "'' '%d'", "x'%04x'", '"%d"',
        'TRUE', 'FALSE', 'NULL', "''", '18446744073709551615', '18446744073709551617', "_binary'%d'", '/*! 1 + */ %d',
    ];
    private const WORD_SPELLINGS = [
        '_utf8mb4%s', '_latin1%s', '_binary%s', 'N%s', 'BINARY %s', "%s 'b'", "'' %s", 'UPPER(%s)', '(%s)', 'NULL',
        '_utf8mb4%s COLLATE utf8mb4_general_ci', '_utf8mb4%s COLLATE utf8mb4_bin', '7', '0', '2', '7.0', '0x61',
        "x'41'", '"a"', "'\\a'", "'a\\0'",
    ];

    /** The id that the latest insert was given. */
    public int $insertId = 6;

    private Randomizer $random;
    /** @var list<int> */
    private readonly array $numbers;
    /** @var list<string> */
    private readonly array $words;
    private int $oddPercent = 5;
    private ?Table $focusTable = null;
    private int $presentId = 1;
    private int $absentId = 2;
    /** @var list<string> */
    private array $focusWords = [];
    /** @var list<array{?string, scalar|null}> the values of the statement being built: a literal, or one to bind */
    private array $values = [];

    public function __construct(private readonly int $seed)
    {
        $this->random = new Randomizer(new Xoshiro256StarStar($seed));
        $this->numbers = [...range(1, 6), ...$this->pick(self::CONFUSABLE_NUMBERS)];
        $this->words = ['a', 'b', 'c', ...$this->pick(self::CONFUSABLE_WORDS), ...$this->pick(self::CONFUSABLE_WORDS)];
    }

    /** The server's answers steer some choices, and may vary. Starting afresh keeps that from spreading. */
    public function beginStep(int $step): void
    {
        $this->random = new Randomizer(new Xoshiro256StarStar(hash('sha256', "$this->seed $step", true)));
    }

    /** @param list<int> $ids those that the table has now */
    public function focusOn(Table $table, array $ids): void
    {
        $this->focusTable = $table;
        $this->presentId = $this->pick($ids ?: $this->numbers);
        $this->absentId = $this->pick(array_diff(range(1, 9), $ids) ?: $this->numbers);
        $this->focusWords = [$this->pick($this->words), $this->pick($this->words)];
        $this->oddPercent = $this->pick([0, 0, 0, 5, 15, 30]);
    }

    /** @param list<Table> $tables */
    public function table(array $tables): Table
    {
        return $this->chance(85) ? $this->focusTable : $this->pick($tables);
    }

    public function between(int $least, int $most): int
    {
        return $this->random->getInt($least, $most);
    }

    public function chance(int $percent): bool
    {
        return $this->between(1, 100) <= $percent;
    }

    /** @param array<mixed> $choices */
    public function pick(array $choices): mixed
    {
        return array_values($choices)[$this->between(0, count($choices) - 1)];
    }

    /**
     * @param list<int|string> $choices
     * @return list<int|string>
     */
    public function some(array $choices, int $least, int $most): array
    {
        return array_slice($this->random->shuffleArray($choices), 0, $this->between($least, $most));
    }

    /** @param array<string, int> $weights */
    public function weighted(array $weights): string
    {
        $rest = $this->between(1, array_sum($weights));

        return (string) key(array_filter($weights, static function (int $weight) use (&$rest): bool {
            return ($rest -= $weight) <= 0;
        }));
    }

    /**
     * In a template, {a|b} is a choice, and <name> is the part of that name. A function is called for each mention.
     *
     * @param string|array<string, int> $template or several, with their weights
     * @param array<string, string|\Closure> $parts
     */
    public function expand(string|array $template, array $parts = []): string
    {
        $text = is_array($template) ? $this->weighted($template) : $template;
        $choose = fn (array $found) => $this->pick(explode('|', $found[1]));
        do {
            $text = preg_replace_callback('/\{([^{}]*)}/', $choose, $text, count: $choices);
        } while ($choices > 0);
        $parts += [
            'number' => $this->number(...),
            'word' => $this->word(...),
            'present' => fn () => $this->spell($this->presentId),
            'absent' => fn () => $this->spell($this->absentId),
        ];
        $fill = static fn (array $found) => is_string($part = $parts[$found[1]]) ? $part : $part();

        return preg_replace_callback('/<([a-z]+)>/', $fill, $text);
    }

    public function valueFor(string $column): string
    {
        return match ($column) {
            'name' => $this->word(),
            'note' => $this->remember(null, $this->between(1, 99)),
            'title', 'body' => $this->remember(null, $this->expand('{plum|plum|pear|plum pear}')),
            'touched' => $this->expand("{'2020-01-01'|'2020-01-01 00:00:00'|20200101|'2021-01-01'}"),
            'code', 'state', 'day' => $this->oneOf($this->pick(Table::TYPED[$column])),
            default => $this->number(),
        };
    }

    /** @param list<string|array{string}> $values strings, and SQL in arrays */
    public function oneOf(array $values): string
    {
        $value = $this->pick($values);

        return is_array($value) ? $this->remember($value[0], null) : $this->remember(null, $value);
    }

    public function number(): string
    {
        $isFocused = $this->focusTable !== null && $this->chance(60);
        $number = $this->pick($isFocused ? [$this->presentId, $this->absentId] : $this->numbers);

        return $this->spell($this->chance(7) ? $this->insertId + $this->between(0, 2) : $number);
    }

    private function spell(int $number): string
    {
        if (!$this->chance($this->oddPercent)) {
            return $this->remember(null, $this->chance(25) ? (string) $number : $number);
        }

        return $this->chance(30)
            ? $this->remember(null, $this->pick([(float) $number, $number + 0.6, "0$number", "$number.0", true, null]))
            : $this->remember(sprintf($this->pick(self::NUMBER_SPELLINGS), abs($number)), null);
    }

    public function word(): string
    {
        $word = $this->pick($this->focusWords !== [] && $this->chance(50) ? $this->focusWords : $this->words);
        if (!$this->chance($this->oddPercent)) {
            return $this->remember(null, $word);
        }

        return $this->chance(20)
            ? $this->remember(null, $this->pick([7, 0, 1, 7.0, null]))
            : $this->remember(sprintf($this->pick(self::WORD_SPELLINGS), self::literal(strtr($word, '?', 'a'))), null);
    }

    /**
     * Puts the values into a statement that expand() has built: as literals, or as parameters.
     *
     * @return array{string, list<scalar|null>}
     */
    public function finish(string $sql, bool $mayBind = true): array
    {
        // The harness takes any question mark for a parameter, so a statement with one in a value binds all or none.
        $percents = in_array([null, '?'], $this->values, true) ? [0, 100] : [0, 0, 50, 100];
        $boundPercent = $mayBind ? $this->pick($percents) : 0;
        $parameters = [];
        $sql = preg_replace_callback('/\x01(\d+)\x02/', function (array $found) use (&$parameters, $boundPercent) {
            [$literal, $value] = $this->values[$found[1]];
            if ($literal !== null || !$this->chance($boundPercent)) {
                return $literal ?? self::literal($value);
            }
            $parameters[] = $value;

            return '?';
        }, $sql);
        $this->values = [];

        return [$sql, $parameters];
    }

    /** Stands for a value until finish(), so that no value is taken for a part of a template. */
    private function remember(?string $literal, int|float|string|bool|null $value): string
    {
        return "\x01" . (array_push($this->values, [$literal, $value]) - 1) . "\x02";
    }

    private static function literal(int|float|string|bool|null $value): string
    {
        return is_string($value)
            ? "'" . strtr($value, ["'" => "''", '\\' => '\\\\', "\0" => '\\0']) . "'"
            : var_export($value, true);
    }
}
