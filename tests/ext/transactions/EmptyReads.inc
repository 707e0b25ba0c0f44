<?php

declare(strict_types=1);

namespace Tests;

use Harness\{CacheServer, Door, Schema};
use SelectCache\Outcome;

use function SelectCache\{lastQuery, uncached};

require __DIR__ . '/../fixture.inc';

/**
 * Begins a transaction with a random read that seldom finds a row, with the cache and without, and compares what the
 * transaction sees afterwards. Many of the conditions are ones that an optimizer may prove false without reading.
 */
final class EmptyReads
{
    private const COLUMNS = <<<'SQL'
        (id INT NOT NULL, tiny TINYINT NOT NULL DEFAULT 0, count INT UNSIGNED, word VARCHAR(3) COLLATE utf8mb4_bin,
            code CHAR(3) NOT NULL DEFAULT '', uuid BINARY(2), bytes VARBINARY(3), size ENUM('s', 'm'), day DATE,
            twice INT AS (tiny * 2) STORED
        SQL;
    private const KEYS = ', PRIMARY KEY (id), KEY (tiny), UNIQUE (count), UNIQUE (word), KEY (code, day), KEY (day),
        UNIQUE (uuid), KEY (bytes), KEY (size), KEY (twice))';
    private const TABLES = [
        'keyed' => self::KEYS, 'vacant' => self::KEYS, 'heap' => ')', 'old' => self::KEYS . ' ENGINE MyISAM',
        'split' => ') PARTITION BY LIST (id) (PARTITION low VALUES IN (1, 2))',
    ];
    /** For each column, a value that it can hold, and then others. */
    private const VALUES = [
        'id' => ['7', "'8'", '-1', 'NULL', '7.5', '3000000000'],
        'tiny' => ['7', '127', '128', '-129', 'NULL'],
        'count' => ['7', '-1', 'NULL', '4294967296'],
        'word' => ["'abc'", "''", "'abcd'", "'abc  '", "'a '", 'NULL'],
        'code' => ["'abc'", "'a '", "'abcd'", 'NULL'],
        'uuid' => ["'ab'", "x'0102'", "'a'", "'abc'", "x'010200'"],
        'bytes' => ["'abc'", "'abcd'", "x'61626300'"],
        'size' => ["'m'", "'xl'", '3'],
        'day' => ["'2024-02-29'", "'2024-02-29 00:00:00'", "'2024-02-29 10:00:00'", "'0000-00-00'"],
        'twice' => ['7', 'NULL'],
    ];
    private const OUTPUTS = [
        'x.id', 'x.id', 'x.*', 'DISTINCT x.tiny', '1', 'COUNT(*)', 'COUNT(NULL)', 'MAX(x.id)', 'MIN(x.day)', 'MIN(1)',
        'MAX(NULL)', 'SUM(x.tiny)', 'SQL_CALC_FOUND_ROWS x.id', '(SELECT MAX(id) FROM keyed)', 'peek()',
    ];
    private const ENDINGS = ['', '', '', '', '', ' LIMIT 1', ' LIMIT 0', ' LIMIT 1, 1', ' HAVING 1 = 0', ' ORDER BY 1'];

    public int $hits = 0;

    private readonly Schema $schema;
    private readonly Door $writer;
    /** @var list<Door> */
    private readonly array $doors;

    public function __construct()
    {
        CacheServer::cluster(2);
        $sql = 'CREATE TABLE clock (n INT); INSERT INTO clock VALUES (0);';
        foreach (self::TABLES as $table => $rest) {
            $sql .= "CREATE TABLE $table " . self::COLUMNS . "$rest;";
            $sql .= $table === 'vacant' || $table === 'old' ? '' : "INSERT INTO $table (id) VALUES (1), (2);";
        }
        $this->schema = Schema::create("$sql CREATE VIEW nothing AS SELECT * FROM keyed WHERE 1 = 0;
            CREATE TABLE one_old ENGINE MyISAM AS SELECT 1 AS id;
            CREATE VIEW one AS SELECT * FROM keyed WHERE tiny = 1;
            CREATE FUNCTION peek() RETURNS INT DETERMINISTIC READS SQL DATA RETURN (SELECT MAX(id) FROM keyed)");
        $open = fn (string $name): Door => Door::open($name, $this->schema->login());
        $this->writer = $open('Database');
        $this->doors = [...array_map($open, Door::names()), $limited = $open('Database')];
        array_map(static fn (Door $door) => $door->execute("SET sql_mode = ''"), $this->doors);
        $limited->execute('SET sql_select_limit = 0');
    }

    /** Prints the read if the two differ. */
    public function play(int $seed): void
    {
        mt_srand($seed);
        [$door, $read] = [self::pick($this->doors), self::read()];
        $door->query($read);
        $cached = $this->follow($door, $read, $isHit);
        $direct = uncached(fn (): array => $this->follow($door, $read));
        $this->hits += (int) $isHit;
        if ($cached !== $direct) {
            echo "seed $seed, $door->name, $read: ", json_encode($cached), ' in place of ', json_encode($direct), "\n";
        }
    }

    /** The read's rows, and how many commits the transaction lacks after it, and after a rollback to a savepoint. */
    private function follow(Door $door, string $read, ?bool &$isHit = null): array
    {
        $this->writer->execute('UPDATE clock SET n = 0');
        $door->execute('BEGIN');
        $seen = [$door->query($read)];
        $isHit = lastQuery()->outcome === Outcome::Hit;
        foreach (['SAVEPOINT s', 'ROLLBACK TO s'] as $index => $sql) {
            $this->writer->execute('UPDATE clock SET n = n + 1');
            $door->execute($sql);
            $seen[] = $index + 1 - uncached(static fn () => $door->value('SELECT n FROM clock LIMIT 1'));
        }
        $door->execute('ROLLBACK');

        return $seen;
    }

    private static function read(): string
    {
        $join = self::pick(['', '', '', 'JOIN', 'LEFT JOIN']);
        $from = self::table() . ' x';
        $from .= $join === '' ? '' : " $join " . self::table() . ' y ON ' . self::link('y');

        return 'SELECT ' . self::pick(self::OUTPUTS) . " FROM $from WHERE "
            . self::conditions($join === '' ? ['x'] : ['x', 'y']) . self::pick(self::ENDINGS);
    }

    private static function table(): string
    {
        return self::pick([...array_keys(self::TABLES), 'keyed', 'keyed', 'keyed', 'vacant', 'nothing', 'one']);
    }

    private static function link(string $alias): string
    {
        return "$alias." . self::pick(['id = x.id', 'tiny = x.id', 'id = x.count', 'word = x.word', 'uuid = x.bytes']);
    }

    /** @param list<string> $aliases */
    private static function conditions(array $aliases): string
    {
        $column = self::pick([...array_keys(self::VALUES), 'id', 'id', 'tiny']);
        $name = self::pick($aliases) . ".$column";
        $value = static fn (): string => self::pick([self::VALUES[$column][0], self::pick(self::VALUES[$column])]);
        $condition = match (mt_rand(0, 19)) {
            0, 1 => self::pick(['1 = 0', '0 = 1', '1 = 1', '1 = -1']),
            2 => "$name IN ({$value()}, {$value()})",
            3 => "$name = {$value()} AND $name = {$value()}",
            4 => '(' . self::conditions($aliases) . ' OR ' . self::conditions($aliases) . ')',
            5 => $name . self::pick([' IS NULL', " < {$value()}"]),
            6, 7, 8 => $aliases === ['z'] ? '1 = 1' : self::subquery(),
            9, 10 => "$name <> {$value()}" . self::pick(['', '', " AND $name = {$value()}"]),
            11, 12 => self::chain($aliases),
            13 => '(SELECT MAX(id) FROM keyed) = 2',
            default => "$name = {$value()}",
        };

        return mt_rand(0, 2) > 0 ? $condition : "$condition AND " . self::conditions($aliases);
    }

    private static function subquery(): string
    {
        $condition = self::pick([self::link('z') . ' AND ' . self::conditions(['z']), self::link('z'), '1 = 0']);

        return self::pick(['', 'NOT ', 'NOT ', 'NOT NOT ']) . 'EXISTS (SELECT ' . self::pick(['1', '1', 'COUNT(*)'])
            . (mt_rand(0, 3) > 0 ? ' FROM ' . self::table() . " z WHERE $condition)" : ' FROM one_old z)');
    }

    /**
     * An optimizer carries a value from column to column.
     *
     * @param list<string> $aliases
     */
    private static function chain(array $aliases): string
    {
        $name = static fn (): string => self::pick($aliases) . '.' . self::pick(['id', 'id', 'tiny', 'count']);
        [$first, $second] = [$name(), $name()];
        $parts = ["$first = $second", "$first = " . self::pick(['7', '300', '-1'])];
        array_push($parts, ...self::pick([[], [], ["$second = 8"], ["$second <> 7"]]));
        shuffle($parts);

        return implode(' AND ', $parts);
    }

    private static function pick(array $choices): mixed
    {
        return $choices[array_rand($choices)];
    }
}
