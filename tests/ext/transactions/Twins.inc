<?php

declare(strict_types=1);

namespace Tests;

use Harness\{CacheServer, Door, Schema};
use SelectCache\Outcome;

require __DIR__ . '/../fixture.inc';

/**
 * Plays one random script on two like schemas, with the cache on one and without on the other. On each, one connection
 * runs transactions of every sort while a second commits changes and fills the cache. Every answer must be the same.
 */
final class Twins
{
    private const TABLES = <<<'SQL'
        CREATE TABLE a (id INT PRIMARY KEY, n INT, m INT); INSERT INTO a VALUES (1, 0, 0), (2, 0, 0), (3, 0, 0);
        CREATE TABLE b (id INT PRIMARY KEY, n INT, m INT); INSERT INTO b SELECT * FROM a;
        CREATE TABLE still (n INT); INSERT INTO still VALUES (1);
        CREATE TABLE log (n INT) ENGINE MyISAM; INSERT INTO log VALUES (0);
        CREATE VIEW seen AS SELECT id, n FROM b;
        CREATE FUNCTION peek() RETURNS INT READS SQL DATA RETURN (SELECT n FROM still);
        CREATE PROCEDURE look() SELECT n INTO @n FROM still;
        CREATE PROCEDURE tell() SELECT ROW_COUNT() AS affected, FOUND_ROWS() AS found;
        SQL;
    private const READS = [
        'SELECT n FROM a WHERE id = 1', 'SELECT m FROM a WHERE id = 1', 'SELECT * FROM a WHERE id = 2',
        'SELECT id FROM a WHERE n = m ORDER BY id', 'SELECT SUM(n) FROM b', 'SELECT n FROM seen WHERE id = 1',
        'SELECT a.n + b.n FROM a JOIN b USING (id) WHERE id = 3', 'SELECT n FROM still', 'SELECT n FROM log',
        'SELECT n FROM a WHERE id = 4', 'SELECT COUNT(*) FROM b WHERE n = 9',
        ...self::TOTALS, ...self::IMPOSSIBLE,
    ];
    /** These use no key, so a key that moves spares them. */
    private const TOTALS = ['SELECT COUNT(*), SUM(n) FROM a', 'SELECT n FROM b ORDER BY n'];
    /** These open no snapshot. */
    private const IMPOSSIBLE = ['SELECT n FROM a WHERE 0 = 1', self::COUNT_OF_NOTHING, 'SELECT * FROM seen LIMIT 0'];
    private const COUNT_OF_NOTHING = 'SELECT COUNT(*) FROM b WHERE id = NULL';
    private const OPENINGS = [
        ['BEGIN'], ['BEGIN'], ['BEGIN', 'SAVEPOINT s'], ['SET autocommit = 0'], ['SET autocommit = 0', 'SAVEPOINT s'],
        ['START TRANSACTION WITH CONSISTENT SNAPSHOT'], ['START TRANSACTION READ ONLY'], ["XA START '%s'"],
        ['SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED', 'SET autocommit = 0'],
        ['SET TRANSACTION ISOLATION LEVEL READ COMMITTED', 'BEGIN'],
        ['SET autocommit = 0', 'SET TRANSACTION ISOLATION LEVEL READ COMMITTED'],
    ];
    /** Most that can go wrong does so around the first read. */
    private const PRELUDES = [
        [], ['aside', 'other'], ['aside', 'other'], ['aside', 'read', 'other'], ['read', 'back', 'read', 'other'],
        ['read', 'control', 'read', 'other'], ['control', 'aside', 'other'], ['write', 'other'],
        ['impossible', 'other', 'read'], ['impossible', 'other', 'write'], ['read', 'move', 'touch', 'totals'],
    ];
    private const STEPS = [
        'read', 'read', 'read', 'read', 'read', 'other', 'other', 'control', 'aside', 'write', 'move', 'ask',
    ];
    private const CONTROLS = [
        'BEGIN', 'COMMIT', 'ROLLBACK', 'COMMIT AND CHAIN', 'ROLLBACK AND CHAIN', 'SAVEPOINT s', 'ROLLBACK TO s',
        'RELEASE SAVEPOINT s', 'SET autocommit = 0', 'SET autocommit = 1', 'SET completion_type = 1',
        'START TRANSACTION WITH CONSISTENT SNAPSHOT', 'SET TRANSACTION READ ONLY',
        'SET TRANSACTION ISOLATION LEVEL READ COMMITTED', 'SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED',
        'SET TRANSACTION ISOLATION LEVEL REPEATABLE READ', 'SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ',
        'SET TRANSACTION ISOLATION LEVEL SERIALIZABLE', 'UNLOCK TABLES',
    ];
    /** Some of these open a snapshot on one server or the other, and some end it. Their rows are not compared. */
    private const ASIDES = [
        'SHOW INDEX FROM still', 'SHOW DATABASES', 'SHOW TABLES', 'SHOW CREATE TABLE still', 'DESCRIBE still',
        'SHOW TABLE STATUS', 'SHOW WARNINGS', 'CHECKSUM TABLE still', 'CHECK TABLE still', 'SELECT 1', 'DO 1',
        'EXPLAIN SELECT * FROM b WHERE id = 1', 'SELECT peek()', 'CALL look()', 'SET @n = (SELECT n FROM still)',
        'SELECT n FROM still FOR UPDATE', 'SELECT RAND() FROM still', 'SELECT nothing FROM still',
        'SELECT (SELECT id FROM b) FROM still', 'HANDLER still OPEN; HANDLER still READ FIRST',
        'CREATE TEMPORARY TABLE scrap SELECT 1', 'SET NAMES utf8mb4', 'SET sql_mode = CONCAT(@@sql_mode, "")',
    ];
    private const WRITES = [
        'UPDATE %s SET n = n + 1 WHERE id = %d', 'UPDATE %s SET n = n + 1 WHERE id = %d',
        'UPDATE %s SET n = n + 1', 'UPDATE %s SET m = n WHERE id = %d', 'DELETE FROM %s WHERE id = %d',
        'INSERT IGNORE INTO %s VALUES (1, 0, 0), (2, 0, 0), (3, 0, 0)',
    ];
    /** Row 2 goes to 4, and back. */
    private const MOVES = [
        'UPDATE IGNORE a SET id = 6 - id WHERE id IN (2, 4)', 'UPDATE IGNORE b SET id = 6 - id WHERE id IN (2, 4)',
    ];

    public int $reads = 0;
    public int $hits = 0;

    /** @var array{Schema, Schema} */
    private readonly array $schemas;
    /** @var array<string, array{Door, Door}> */
    private array $others = [];
    /** @var list<string> */
    private array $script;
    private bool $hasSucceeded;

    public function __construct()
    {
        CacheServer::cluster(2);
        $this->schemas = [Schema::create(self::TABLES, 'cached'), Schema::create(self::TABLES, 'direct')];
    }

    /** Prints the script if the answers differ. */
    public function play(int $seed): void
    {
        mt_srand($seed);
        $name = self::pick(Door::names());
        [$own, $other] = [$this->open($name), $this->others[$name] ??= $this->open($name)];
        $this->script = [];
        try {
            $this->fill($other);
            foreach (self::pick(self::OPENINGS) as $sql) {
                $this->compare($own, $sql);
            }
            $steps = array_map(static fn () => self::pick(self::STEPS), range(1, 10));
            foreach ([...self::pick(self::PRELUDES), ...$steps] as $step) {
                match ($step) {
                    'back' => $this->compare($own, 'ROLLBACK TO s'),
                    'read' => $this->read($own, self::pick(self::READS)),
                    'impossible' => $this->read($own, self::pick(self::IMPOSSIBLE)),
                    'totals' => $this->read($own, ...self::TOTALS),
                    'other' => $this->commitElsewhere($other, self::write()),
                    'move' => $this->commitElsewhere($other, ...self::MOVES),
                    'touch' => $this->compare($own, 'UPDATE ' . self::pick(['a', 'b']) . ' SET m = m + 1'),
                    'ask' => $this->ask($own),
                    'control' => $this->compare($own, self::pick(self::CONTROLS)),
                    'aside' => $this->stepAside($own),
                    'write' => $this->compare($own, self::write()),
                };
            }
            $this->fill($other);
            $this->answers($own, "XA END '%s'");
            $this->read($own, self::pick(self::READS));
        } catch (\UnexpectedValueException $difference) {
            echo "seed $seed, $name: ", implode('; ', $this->script), ": {$difference->getMessage()}\n";
        }
        foreach (["XA END '%s'", "XA ROLLBACK '%s'", 'ROLLBACK'] as $sql) {
            $this->answers($own, $sql);
        }
    }

    private static function pick(array $choices): mixed
    {
        return $choices[array_rand($choices)];
    }

    private static function write(): string
    {
        return sprintf(self::pick(self::WRITES), self::pick(['a', 'b']), mt_rand(1, 3));
    }

    /**
     * An INSERT may meet the lock on a gap, which NOWAIT cannot test for. MySQL waits a second at least.
     *
     * @return array{Door, Door}
     */
    private function open(string $name): array
    {
        $doors = array_map(static fn (Schema $schema) => Door::open($name, $schema->login()), $this->schemas);
        $this->answers($doors, 'SET innodb_lock_wait_timeout = 0, lock_wait_timeout = 1');

        return $doors;
    }

    /** @param array{Door, Door} $doors */
    private function read(array $doors, string ...$reads): void
    {
        foreach ($reads as $sql) {
            $this->compare($doors, $sql);
            $this->reads++;
        }
    }

    /**
     * FOUND_ROWS() is defined only after a SELECT that succeeds. Against its manual, MariaDB leaves out the row of an
     * aggregate for which it reads nothing, where a hit counts it.
     *
     * @param array{Door, Door} $doors
     */
    private function ask(array $doors): void
    {
        $sql = mt_rand(0, 1) > 0 ? self::pick(self::READS) : self::write();
        $this->compare($doors, $sql);
        $isDefined = in_array($sql, self::READS, true) && $this->hasSucceeded && $sql !== self::COUNT_OF_NOTHING;
        $this->script[] = 'CALL tell()';
        $pick = static fn (array $answer) => $isDefined ? $answer[0] : $answer[0][0]['affected'] ?? $answer[0];
        self::expectSame(array_map($pick, $this->answers($doors, 'CALL tell()')));
    }

    /** @param array{Door, Door} $doors */
    private function stepAside(array $doors): void
    {
        foreach (explode('; ', self::pick(self::ASIDES)) as $sql) {
            $this->compare($doors, $sql, comparesRows: false);
        }
    }

    /** @param array{Door, Door} $doors */
    private function commitElsewhere(array $doors, string ...$writes): void
    {
        $this->answers($doors, 'BEGIN');
        $locks = $this->answers($doors, 'SELECT 1 FROM a, b FOR UPDATE NOWAIT');
        foreach (is_array($locks[0][0]) && is_array($locks[1][0]) ? $writes : [] as $write) {
            $this->script[] = "other $write";
            $this->answers($doors, $write);
        }
        $this->answers($doors, 'COMMIT');
        mt_rand(0, 3) > 0 && $this->fill($doors);
    }

    /** @param array{Door, Door} $doors */
    private function fill(array $doors): void
    {
        foreach (self::READS as $sql) {
            $this->script[] = "other $sql";
            self::expectSame($this->answers($doors, $sql));
            array_pop($this->script);
        }
    }

    /** @param array{Door, Door} $doors */
    private function compare(array $doors, string $sql, bool $comparesRows = true): void
    {
        $answers = $this->answers($doors, $sql, $isHit);
        $this->script[] = $sql . ($isHit ? ' (hit)' : '');
        $this->hits += (int) $isHit;
        $this->hasSucceeded = is_array($answers[1][0]);
        $withoutRows = static fn (array $answer) => [is_int($answer[0]) ? $answer[0] : 0, $answer[1]];
        self::expectSame($comparesRows ? $answers : array_map($withoutRows, $answers));
    }

    private static function expectSame(array $answers): void
    {
        if ($answers[0] !== $answers[1]) {
            throw new \UnexpectedValueException(implode(' in place of ', array_map(json_encode(...), $answers)));
        }
    }

    /**
     * @param array{Door, Door} $doors
     * @return list<array{list<array<string, mixed>>|int, ?bool}> rows or an error, and whether a transaction is open
     */
    private function answers(array $doors, string $sql, ?bool &$isHit = null): array
    {
        $answer = function (int $side) use ($doors, $sql): array {
            $error = errorOf(function () use ($doors, $sql, $side, &$rows): void {
                $rows = $doors[$side]->query(sprintf($sql, $this->schemas[$side]->name));
            });
            $connection = $doors[$side]->connection;

            return [$error ?: $rows, $error || $connection instanceof \mysqli ? null : $connection->inTransaction()];
        };
        $cached = $answer(0);
        $isHit = \SelectCache\lastQuery()->outcome === Outcome::Hit;

        return [$cached, \SelectCache\uncached(static fn () => $answer(1))];
    }
}
