<?php

declare(strict_types=1);

namespace Tests;

use Harness\{CacheServer, Door, PhpProcess, Schema};

require __DIR__ . '/../fixture.inc';

/**
 * This process warms a read, another one writes, and this one reads again. Each case is tried through every door, and
 * prints one line if they all agree. A value in [brackets] is a literal in some rounds, and a parameter in the others.
 */
final class Trial
{
    public const PARTS = <<<'SQL'
        CREATE TABLE shelf (id INT PRIMARY KEY, label VARCHAR(20));
        CREATE TABLE part (id INT AUTO_INCREMENT PRIMARY KEY, sku VARCHAR(20) COLLATE utf8mb4_general_ci UNIQUE,
            shelf_id INT NULL, qty INT NOT NULL DEFAULT 0, size ENUM('s','m') NOT NULL DEFAULT 's',
            price DECIMAL(6,2) DEFAULT 1.50, worth DECIMAL(10,2) AS (qty * price) STORED,
            touched TIMESTAMP NOT NULL DEFAULT '2020-01-01 00:00:00' ON UPDATE CURRENT_TIMESTAMP,
            FOREIGN KEY (shelf_id) REFERENCES shelf (id) ON DELETE SET NULL) CHARSET utf8mb4;
        SQL;
    public const PART_ROWS = <<<'SQL'
        DELETE FROM part; DELETE FROM shelf;
        INSERT INTO shelf VALUES (1, 'north'), (2, 'south'), (3, 'east');
        INSERT INTO part (id, sku, shelf_id, qty) VALUES (1, 'cafe', 1, 5), (2, '07', 1, 0), (7, 'bolt', 2, 7);
        SQL;

    /** Each door, and whether it binds. Emulated PDO and a plain mysqli query send literals either way. */
    public const ROUNDS = [
        ['Database', false], ['Database', true], ['PDO emulated', true], ['PDO native', true],
        ['mysqli query', false], ['mysqli prepared', true],
    ];

    private static int $namespaces = 0;

    public readonly Schema $schema;
    /** Whether reads and writes are tried through the first door only. */
    public bool $isBrief = false;
    /** Statements that each new reading, and writing, connection starts with. */
    public string $readerSession = 'DO 1';
    public string $writerSession = 'DO 1';

    private PhpProcess $writer;
    /** @var array<string, Door> */
    private array $readers = [];

    /** @param string $rows run behind the cache's back before each round */
    public function __construct(string $tables = self::PARTS, private string $rows = self::PART_ROWS)
    {
        if (ini_get('selectcache.servers') === '') {
            CacheServer::cluster(2);
        }
        $this->schema = Schema::create($tables);
        $this->writer = PhpProcess::start();
    }

    public function writeFrom(PhpProcess $writer): void
    {
        $this->writer = $writer;
    }

    /** Makes the table t anew, for the cases that follow. */
    public function table(string $definition, string $values): void
    {
        $this->schema->sql("DROP TABLE IF EXISTS t; CREATE TABLE t $definition");
        $this->rows = "DELETE FROM t; INSERT INTO t VALUES $values;";
    }

    /** Prints the answers before and after a write that must show. */
    public function trap(string $kind, string $read, string $write): void
    {
        $this->report($kind, $read, $write, static fn (string $old, string $new) => "$old -> $new");
    }

    /** Prints whether the read stays away from the database, by the database's own counter. */
    public function spare(string $kind, string $read, string $write): void
    {
        $this->report($kind, $read, $write, static fn (string $old, string $new, bool $hit) => $hit ? 'hit' : 'miss');
    }

    /**
     * Starts a round: the first rows, and a namespace that has seen no write, since the repeats of earlier ones could
     * cause a miss that hides a fault.
     */
    public function reset(): void
    {
        $this->schema->sql($this->rows);
        ini_set('selectcache.namespace', $namespace = 'trial' . ++self::$namespaces);
        $this->writer->run('ini_set("selectcache.namespace", $namespace)', compact('namespace'));
    }

    /** Runs the statements, which semicolons separate, in the other process. They may fail. */
    public function write(string $statements, string $name = 'Database', bool $binds = false): void
    {
        $this->writer->run(<<<'PHP'
            $door = $doors[$name . $session] ??= Harness\Door::open($name, $login);
            foreach ([[$session], ...$statements] as $statement) {
                try {
                    $door->execute(...$statement);
                } catch (Exception $error) {
                    in_array(Harness\Door::errorCode($error), [1062, 1264], true) || throw $error;
                }
            }
            PHP, [
                'name' => $name,
                'login' => $this->schema->login(),
                'session' => $this->writerSession,
                'statements' => array_map(static fn ($sql) => self::bind($sql, $binds), explode('; ', $statements)),
            ]);
    }

    /** Runs a SELECT, given without that word, in the other process. */
    public function readElsewhere(string $read, string $name, bool $binds): string
    {
        return self::spell($this->writer->run(
            'return ($readers[$name] ??= Harness\Door::open($name, $login))->query(...$read)',
            ['name' => $name, 'login' => $this->schema->login(), 'read' => self::bind("SELECT $read", $binds)],
        ));
    }

    /**
     * Plays a round through each door, and prints what it returns.
     *
     * @param \Closure(Door, bool): string $round its second argument says whether to bind
     */
    public function play(string $kind, \Closure $round): void
    {
        $outcomes = [];
        foreach ($this->isBrief ? [self::ROUNDS[0]] : self::ROUNDS as [$name, $binds]) {
            if (in_array($name, Door::names(), true)) {
                $this->reset();
                $door = $this->readers[$name . $this->readerSession] ??= Door::open($name, $this->schema->login());
                $door->execute($this->readerSession);
                $outcomes[$round($door, $binds)][] = $name . ($binds ? ', bound' : '');
            }
        }
        foreach ($outcomes as $outcome => $rounds) {
            echo "$kind: $outcome", count($outcomes) > 1 ? ' (' . implode('; ', $rounds) . ')' : '', "\n";
        }
    }

    /** Runs a SELECT, given without that word, and spells its rows. */
    public static function read(Door $door, string $read, bool $binds = false): string
    {
        return self::spell($door->query(...self::bind("SELECT $read", $binds)));
    }

    private function report(string $kind, string $read, string $write, \Closure $describe): void
    {
        $this->play($kind, function (Door $door, bool $binds) use ($read, $write, $describe): string {
            if (preg_match('/^(?:INSERT|REPLACE) (?:IGNORE )?INTO (\w+)/', $write, $found)) {
                $this->schema->sql("ALTER TABLE $found[1] AUTO_INCREMENT = 1");
            }
            $answer = static fn () => self::read($door, $read, $binds);
            $old = warm($answer);
            $this->write($write, $door->name, $binds);
            $selects = $this->schema->server->countDuring(static function () use ($answer, &$new): void {
                $new = $answer();
            });
            $direct = \SelectCache\uncached($answer);

            return $new === $direct ? $describe($old, $new, $selects === 0) : "WRONG: $new in place of $direct";
        });
    }

    /** @return array{string, list<scalar>} */
    public static function bind(string $sql, bool $binds): array
    {
        $parameters = [];
        $sql = preg_replace_callback('/\[(.*?)]/', static function (array $found) use ($binds, &$parameters): string {
            if ($binds) {
                $parameters[] = match (true) {
                    str_starts_with($found[1], '0x') => hex2bin(substr($found[1], 2)),
                    is_numeric($found[1]) => + $found[1],
                    default => stripcslashes(substr($found[1], 1, -1)),
                };
            }

            return $binds ? '?' : $found[1];
        }, $sql);

        return [$sql, $parameters];
    }

    /** @param list<array<string, mixed>> $rows */
    private static function spell(array $rows): string
    {
        // Doors differ in whether a ZEROFILL number keeps its zeros.
        $value = static fn ($value) => preg_replace('/^0+(?=\d)/', '', addcslashes((string) ($value ?? 'NULL'), "\0"));
        $row = static fn (array $row) => implode(',', array_map($value, $row));

        return $rows === [] ? 'no row' : implode(' ', array_map($row, $rows));
    }
}
