<?php

declare(strict_types=1);

namespace Differential\Rows;

use Harness\{CacheServer, DatabaseServer, Door, Follower, PhpProcess, Schema, Wait};

require_once __DIR__ . '/../../../../harness/autoload.php';
$classes = ['Grammar', 'Table', 'Scope', 'Read', 'Write', 'Twins', 'Watched', 'Tally', 'Checker', 'Difference'];
foreach ($classes as $class) {
    require __DIR__ . "/$class.inc";
}

/**
 * The differential test of rows. From a seed it builds three small tables, keeps random reads of them warm in this
 * process, and compares those with direct reads after each random write. Most writes come from another process. Only
 * one connection holds locks at a time, so nothing ever waits. Even seeds play only twins, and every 25th
 * only writes by key.
 */
final class Game
{
    private const STEPS = 50;
    private const SESSIONS = [
        'DO 1' => 10,
        "SET sql_mode = ''" => 6,
        "SET sql_mode = '{NO_AUTO_VALUE_ON_ZERO|ANSI_QUOTES|PIPES_AS_CONCAT|HIGH_NOT_PRECEDENCE}'" => 2,
        "SET sql_mode = '{NO_BACKSLASH_ESCAPES|PAD_CHAR_TO_FULL_LENGTH|<mode>}'" => 2,
        'SET NAMES {latin1|binary|swe7|utf8mb3|utf8mb4 COLLATE utf8mb4_bin}' => 2,
        'SET character_set_{results|connection} = {latin1|ascii|utf16}' => 1,
        'SET {auto_increment_increment = 2|foreign_key_checks = 0|sql_select_limit = DEFAULT}' => 1,
    ];
    private const TRIGGERS = [
        'BEFORE {INSERT|UPDATE} ON t1 FOR EACH ROW SET NEW.{ref|qty|id} = NEW.own_t1',
        'AFTER {INSERT|UPDATE|DELETE} ON t2 FOR EACH ROW UPDATE t3 SET note = note + 1 WHERE id = 2',
        'BEFORE {INSERT|UPDATE|DELETE} ON t3 FOR EACH ROW UPDATE t1 SET note = note + 1',
    ];
    /** Returns the affected rows, or null after an error, and the insert id. */
    private const WRITE_STEP = <<<'PHP'
        try {
            return [$door->execute($sql, $parameters), (int) $door->lastInsertId()];
        } catch (SelectCache\DatabaseException | PDOException | mysqli_sql_exception) {
            return [null, 0];
        }
        PHP;

    private readonly Grammar $grammar;
    private readonly Schema $schema;
    private readonly Checker $checker;
    /** Reads how far the follower has come, whatever settings the other connections have. */
    private readonly Door $marker;
    /** @var list<Table> */
    private array $tables = [];
    /** @var list<Door> */
    private array $doors = [];
    /** @var list<string> what a difference prints first */
    private array $setUp = [];
    /** @var list<string> the tables with changes that are not yet committed */
    private array $changed = [];
    /** @var list<string> those, and the tables of writes that seemed to change nothing */
    private array $written = [];
    private bool $isInTransaction = false;
    private int $step = 0;

    /**
     * @param list<int> $seeds
     * @param bool $followed whether a follower runs; then most seeds write from a PHP without the extension
     */
    public static function run(array $seeds, bool $followed = false): Tally
    {
        $servers = CacheServer::cluster(2);
        $server = $followed ? self::startFollowedDatabase($servers) : DatabaseServer::shared();
        $writers = [PhpProcess::start(), PhpProcess::withoutExtension()];
        $tally = new Tally();
        foreach ($seeds as $seed) {
            $isOutside = $followed && $seed % 4 !== 0;
            (new self($server, $writers[(int) $isOutside], $tally, $followed, $isOutside))->play($seed);
            if ($tally->hasDifference) {
                break;
            }
        }

        return $tally;
    }

    /** @param list<CacheServer> $servers */
    private static function startFollowedDatabase(array $servers): DatabaseServer
    {
        $server = DatabaseServer::start(binlog: true, options: ['--log-bin-trust-function-creators']);
        Follower::start($server, $servers, ['--timeout-ms', 5000])->process->waitForOutput('following');

        return $server;
    }

    private function __construct(
        private readonly DatabaseServer $server,
        private readonly PhpProcess $writer,
        private readonly Tally $tally,
        private readonly bool $isFollowed,
        private readonly bool $isOutside,
    ) {
    }

    private function play(int $seed): void
    {
        $this->grammar = new Grammar($seed);
        $this->schema = Schema::create('', "rows$seed", $this->server);
        Schema::create('', "rows{$seed}_too", $this->server);
        $this->createTables();
        $this->connect();
        $this->marker = Door::open('Database', $this->schema->login());
        $lag = $this->isFollowed ? 3.0 : 0.0;
        $this->checker = new Checker($this->server, $this->grammar, $this->tables, $this->doors, $this->tally, $lag);
        $steps = ['write' => 40, 'transaction' => 2] + ($this->isOutside ? [] : ['ownWrite' => 3, 'snapshot' => 2]);
        $steps = $seed % 2 === 0 ? ['twins' => 9, 'undoneTwins' => (int) !$this->isOutside] : $steps + ['twins' => 5];
        $steps = $seed % 25 === 0 ? ['twinsByKey' => 1] : $steps;
        try {
            $this->awaitFollower();
            for (; $this->step < self::STEPS; $this->step++) {
                $this->grammar->beginStep($this->step);
                $this->{$this->grammar->weighted($steps)}();
            }
        } catch (Difference $difference) {
            $this->tally->hasDifference = true;
            echo implode("\n", ["Seed $seed:", ...$this->setUp, '...', $difference->getMessage()]), "\n\n";
        }
        $this->tally->seeds++;
        array_map(fn (?Door $door) => $this->send('ROLLBACK', [], $door), [null, ...$this->doors]);
        $this->server->sql("DROP DATABASE {$this->schema->name}; DROP DATABASE {$this->schema->name}_too");
    }

    private function createTables(): void
    {
        foreach (['t1', 't2', 't3'] as $name) {
            $this->tables[] = new Table($this->grammar, $name, end($this->tables) ?: null, $this->server->isMariaDb());
        }
        $this->setUp = array_column($this->tables, 'definition');
        foreach ($this->tables as $table) {
            $row = fn (int $id) => $this->grammar->expand("($id, <number>, <word>, <number>, {10|40|60|90} + $id)");
            $rows = implode(', ', array_map($row, $this->grammar->some(range(1, 6), 4, 6)));
            [$this->setUp[]] = $this->grammar->finish(
                "INSERT IGNORE INTO $table->name (id, ref, name, qty, note) VALUES $rows",
                mayBind: false,
            );
        }
        array_push($this->setUp, ...Twins::surroundings($this->grammar, $this->tables, $this->schema->name));
        if ($this->grammar->chance(12)) {
            $this->setUp[] = $this->grammar->expand('CREATE TRIGGER g ' . $this->grammar->pick(self::TRIGGERS));
        }
        $marker = 'CREATE TABLE marker (step INT); INSERT INTO marker VALUES (0);';
        $this->schema->sql($marker . implode(';', $this->setUp));
    }

    /** Two connections read here, and one writes in the other process. Each has a door and settings of its own. */
    private function connect(): void
    {
        $mode = $this->server->isMariaDb() ? '{EMPTY_STRING_IS_NULL|SIMULTANEOUS_ASSIGNMENT}' : 'ANSI';
        $session = fn () => $this->grammar->expand(self::SESSIONS, ['mode' => $this->grammar->expand($mode)]);
        ini_set('selectcache.local_size', $this->grammar->pick(['16M', '16M', '0']));
        foreach ([1, 2] as $reader) {
            $this->doors[] = $door = Door::open($this->grammar->pick(Door::names()), $this->schema->login());
            $door->execute($sql = $session());
            $this->setUp[] = "reader by $door->name: $sql";
        }
        $name = $this->grammar->pick($this->isOutside ? ['PDO emulated', 'PDO native'] : Door::names());
        $login = $this->schema->login();
        $this->writer->run('$door = Harness\Door::open($name, $login)', compact('name', 'login'));
        $image = $this->grammar->expand('SET binlog_row_image = {FULL|FULL|MINIMAL|NOBLOB}');
        foreach ([$session(), ...($this->isFollowed ? [$image] : [])] as $sql) {
            $this->send($sql);
            $this->setUp[] = "writer by $name: $sql";
        }
    }

    /**
     * @param list<scalar|null> $parameters
     * @param ?Door $door one of this process, in place of the other's
     * @return array{?int, int}
     */
    private function send(string $sql, array $parameters = [], ?Door $door = null): array
    {
        return $door === null
            ? $this->writer->run(self::WRITE_STEP, compact('sql', 'parameters'))
            : eval(self::WRITE_STEP);
    }

    /** @param list<scalar|null> $parameters */
    private function change(string $sql, array $parameters = [], ?Door $door = null, ?Table $table = null): void
    {
        $selects = $this->server->countDuring(function () use ($sql, $parameters, $door, &$outcome): void {
            $outcome = $this->send($sql, $parameters, $door);
        });
        [$affected, $insertId] = $outcome;
        $this->tally->oldRows += (int) ($selects === 1 && $this->isInTransaction && $door !== null);
        $this->checker->history[] = ($door->name ?? 'writer') . ": $sql "
            . json_encode($parameters, JSON_INVALID_UTF8_SUBSTITUTE)
            . ($affected === null ? ' -- failed' : " -- $affected rows, id $insertId");
        if ($insertId > 0 && $insertId < 100) {
            $this->grammar->insertId = $insertId;
        }
        if ($table !== null) {
            $this->tally->writes++;
            $this->written[] = "{$this->schema->name}.$table->name";
        }
        if ($table !== null && $affected > 0) {
            $this->tally->changes++;
            $this->changed[] = end($this->written);
        }
        if (!$this->isInTransaction) {
            array_map($this->checker->noteChangeOf(...), array_splice($this->changed, 0));
        }
        $this->awaitFollower();
        $this->checker->check($this->isInTransaction ? $this->written : array_splice($this->written, 0));
    }

    /** The follower has come as far as the last write once a cached read shows a later one. */
    private function awaitFollower(): void
    {
        if ($this->isFollowed) {
            $step = count($this->checker->history) + 1;
            $this->schema->sql("UPDATE marker SET step = $step");
            Wait::until(fn () => (int) $this->marker->value('SELECT step FROM marker') === $step, 'the follower');
        }
    }

    private function focusOn(Table $table): void
    {
        $ids = array_column($this->schema->sql("SELECT id FROM $table->name ORDER BY id"), 'id');
        $this->grammar->focusOn($table, array_map(intval(...), $ids));
    }

    private function newTwins(?int $turn): Twins
    {
        $twins = new Twins($this->grammar, $this->tables, $this->schema->name, $turn);
        $this->focusOn($twins->table);

        return $twins;
    }

    /** The reads of every table are compared, since a cascade may reach any. */
    private function writeTwin(Twins $twins, ?Door $door = null): void
    {
        array_push($this->written, ...array_map(fn ($table) => "{$this->schema->name}.$table->name", $this->tables));
        $this->change(...$twins->write(), door: $door, table: $twins->table);
    }

    private function twins(): void
    {
        $twins = $this->newTwins($this->step);
        array_map(fn (array $write) => $this->change(...$write), $twins->preparations());
        $this->checker->addReads($twins);
        $this->writeTwin($twins);
    }

    /** A host reads old rows only for the writes whose needless misses it has seen, so those come from here. */
    private function twinsByKey(): void
    {
        $tables = array_filter($this->tables, static fn (Table $table) => $table->canBeParent) ?: $this->tables;
        $twins = new Twins($this->grammar, [reset($tables)], $this->schema->name, null, isByKey: true);
        $this->focusOn($twins->table);
        $door = $this->isOutside ? null : $this->doors[0];
        $this->send('START TRANSACTION WITH CONSISTENT SNAPSHOT', [], $door);
        array_map(fn (array $write) => $this->change(...$write), $twins->preparations());
        $this->checker->addReads($twins);
        $this->isInTransaction = true;
        $this->change(...$twins->write(), door: $door, table: $twins->table);
        $this->isInTransaction = false;
        $this->change('COMMIT', [], $door);
    }

    /** What the reads show after the write is the transaction's own, and must be gone with it. */
    private function undoneTwins(): void
    {
        $door = $this->beginToRead('{REPEATABLE READ|READ COMMITTED|READ COMMITTED}');
        $this->isInTransaction = true;
        $this->writeTwin($twins = $this->newTwins(null), $door);
        $this->checker->addReads($twins);
        [$this->isInTransaction, $this->changed] = [false, []];
        $this->change('ROLLBACK', [], $door);
        $this->checker->inTransaction = null;
    }

    private function write(?Door $door = null): void
    {
        $this->focusOn($this->grammar->pick($this->tables));
        $write = new Write($this->grammar, $this->tables, $this->server->isMariaDb());
        $this->checker->addReads();
        $this->change($write->sql, $write->parameters, $door, $write->table);
    }

    private function ownWrite(): void
    {
        $this->write($this->grammar->pick($this->doors));
    }

    private function transaction(): void
    {
        $this->change('BEGIN');
        $this->writeAndEnd(null);
    }

    private function beginToRead(string $levels): Door
    {
        $door = $this->checker->inTransaction = $this->grammar->pick($this->doors);
        $level = $this->grammar->expand($levels);
        $this->change("SET SESSION TRANSACTION ISOLATION LEVEL $level", [], $door);
        $this->change($this->grammar->expand('{BEGIN|START TRANSACTION WITH CONSISTENT SNAPSHOT}'), [], $door);

        return $door;
    }

    /** A reader's transaction goes on while the other process writes, and then writes itself. */
    private function snapshot(): void
    {
        $door = $this->beginToRead('{REPEATABLE READ|REPEATABLE READ|READ COMMITTED}');
        do {
            $this->write();
        } while ($this->grammar->chance(60));
        $this->writeAndEnd($door);
        $this->checker->inTransaction = null;
    }

    private function writeAndEnd(?Door $door): void
    {
        $this->isInTransaction = true;
        do {
            $this->write($door);
            // What these find is not committed, so it must not be stored.
            $door === null || $this->checker->addReads();
            // ROLLBACK TO can leave a FULLTEXT index out of step with its rows, and MariaDB then aborts.
            if ($this->grammar->chance(30) && !in_array(true, array_column($this->tables, 'isSearchable'), true)) {
                $this->change($this->grammar->pick(['SAVEPOINT s', 'ROLLBACK TO s']), [], $door);
            }
        } while ($this->grammar->chance(60));
        $this->isInTransaction = false;
        $ending = $this->grammar->pick(['COMMIT', 'ROLLBACK']);
        $this->changed = $ending === 'COMMIT' ? $this->changed : [];
        $this->change($ending, [], $door);
    }
}
