<?php

/** The two small tables that these tests share, and a way to run one case through every door. */

declare(strict_types=1);

namespace Tests;

use Harness\{CacheServer, DatabaseServer, Door, PhpProcess, Schema, Scratch, Wait};
use SelectCache\{DatabaseException, Outcome};

require __DIR__ . '/../../harness/autoload.php';

const TABLES = <<<'SQL'
    CREATE TABLE shelf (id INT PRIMARY KEY, label VARCHAR(20));
    CREATE TABLE item (id INT AUTO_INCREMENT PRIMARY KEY, shelf_id INT, qty INT, updated_at DATETIME NULL);
    INSERT INTO shelf VALUES (1, 'north'), (2, 'south');
    INSERT INTO item (id, shelf_id, qty) VALUES (1, 1, 5), (2, 1, 0), (3, 2, 7);
    SQL;
const READ = 'SELECT qty FROM item WHERE id = 1';
const WRITE = 'UPDATE item SET qty = 6 WHERE id = 1';

function write(int $qty): string
{
    return "UPDATE item SET qty = $qty WHERE id = 1";
}

/** Prints a line of a test's transcript. */
function show(string $label, mixed ...$values): void
{
    $flags = JSON_PRESERVE_ZERO_FRACTION | JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES | JSON_THROW_ON_ERROR;
    echo "$label: ", implode(' ', array_map(static fn ($value) => json_encode($value, $flags), $values)), "\n";
}

/** Prints nothing unless the values differ. */
function expect(mixed $expected, mixed $actual, string $what): void
{
    if ($actual !== $expected) {
        echo "$what: expected ", json_encode($expected), ', got ', json_encode($actual), "\n";
    }
}

/** Prints what $work throws. */
function showError(callable $work): void
{
    try {
        show('no error', $work());
    } catch (\Throwable $error) {
        $code = $error instanceof DatabaseException ? " {$error->getCode()} $error->sqlState" : '';
        echo substr(strrchr('\\' . $error::class, '\\'), 1), "$code: {$error->getMessage()}\n";
    }
}

/** MySQL's number for the error that $work meets, or 0. */
function errorOf(callable $work): int
{
    try {
        $work();
    } catch (DatabaseException | \PDOException | \mysqli_sql_exception | \Harness\RemoteError $error) {
        return Door::errorCode($error);
    }

    return 0;
}

/** Repeats a read until it is a hit, and returns its result. */
function warm(callable $read): mixed
{
    for ($attempt = 0; $attempt < 500; $attempt++) {
        $result = $read();
        if (\SelectCache\lastQuery()->outcome === Outcome::Hit) {
            return $result;
        }
    }
    throw new \RuntimeException('Never a hit: ' . \SelectCache\lastQuery()->reason);
}

/**
 * Repeats a read until the database's own counter shows that it is left alone, which may take a back-off, and returns
 * its result. The read is a function, or $sql through a door.
 */
function awaitHit(Schema $schema, Door|\Closure $reader, string $sql = READ): mixed
{
    $read = function () use ($reader, $sql, &$result) {
        $result = $reader instanceof Door ? $reader->query($sql) : $reader();
    };
    Wait::until(fn () => $schema->server->countDuring($read) === 0, 'a hit');

    return $result;
}

/** Waits until the database is running the statement, which a lock then holds up. */
function awaitStatement(Schema $schema, string $sql): void
{
    $runsIt = fn (array $thread) => $thread['Info'] === $sql && in_array($thread['Command'], ['Query', 'Execute']);
    Wait::until(fn () => array_filter($schema->sql('SHOW FULL PROCESSLIST'), $runsIt), "the database to run $sql");
}

/** Waits until a connection is waiting for a table's lock, and returns its id. */
function awaitTableLock(Schema $schema): int
{
    $sql = "SELECT ID FROM information_schema.PROCESSLIST WHERE STATE LIKE '%metadata lock'";

    return (int) Wait::until(fn () => $schema->sql($sql), 'a wait for a lock')[0]['ID'];
}

/** Keeps the extension's reports of trouble out of the transcript. */
function logToFile(): void
{
    ini_set('error_log', Scratch::file('log', ''));
}

/** @return array<string, Door> */
function doors(Schema $schema): array
{
    return array_map(fn ($name) => Door::open($name, $schema->login()), array_combine(Door::names(), Door::names()));
}

/**
 * Another process with this one's log, whose steps can use `$door`.
 *
 * @param array{string, string, string} $login
 * @param array<string, scalar> $ini
 */
function otherProcess(string $door, array $login, array $ini = []): PhpProcess
{
    $process = PhpProcess::start($ini + ['error_log' => ini_get('error_log')]);
    $process->run('$door = Harness\Door::open($name, $login)', ['name' => $door, 'login' => $login]);

    return $process;
}

final class Fixture
{
    /** @var list<CacheServer> */
    public static array $servers = [];
    private static ?PhpProcess $other = null;

    public readonly Door $door;

    private function __construct(public readonly string $name, public readonly Schema $schema)
    {
        $this->door = $this->open();
    }

    /** The tables, and two cache servers unless the test has started its own. */
    public static function schema(string $more = '', string $name = 'test', ?DatabaseServer $server = null): Schema
    {
        if (self::$servers === [] && ini_get('selectcache.servers') === '') {
            self::$servers = CacheServer::cluster(2);
        }

        return Schema::create(TABLES . $more, $name, $server);
    }

    /** @return list<self> one for each door, each with a schema of its own */
    public static function all(string $more = '', ?DatabaseServer $server = null): array
    {
        $create = static fn (string $name, int $index) => new self($name, self::schema($more, "test$index", $server));

        return array_map($create, Door::names(), array_keys(Door::names()));
    }

    /**
     * Prints what the case prints through Database, and what it prints through another door if that differs.
     *
     * @param string|list<self> $fixtures or more SQL for new ones
     */
    public static function eachDoor(callable $case, string|array $fixtures = ''): void
    {
        foreach (is_array($fixtures) ? $fixtures : self::all($fixtures) as $fixture) {
            ob_start();
            try {
                $case($fixture, $fixture->door);
            } catch (\Throwable $error) {
                echo $error, "\n";
            }
            $transcript = ob_get_clean();
            echo isset($first) ? ($transcript === $first ? '' : "-- $fixture->name:\n$transcript") : $transcript;
            $first ??= $transcript;
        }
    }

    /** Another connection through the same door. */
    public function open(?array $login = null): Door
    {
        return Door::open($this->name, $login ?? $this->schema->login());
    }

    public function warm(string $sql = READ, array $parameters = [], ?Door $door = null): mixed
    {
        return warm(fn () => ($door ?? $this->door)->value($sql, $parameters));
    }

    /** Whether any of three runs of a read stays away from the database, by the database's own counter. */
    public function caches(string $sql = READ, ?Door $door = null): bool
    {
        $run = fn () => ($door ?? $this->door)->query($sql);

        return in_array(0, array_map(fn () => $this->schema->server->countDuring($run), [1, 2, 3]), true);
    }

    /** Runs a statement in another process, which keeps its connection, and returns the first value. */
    public function elsewhere(string $sql): mixed
    {
        self::$other ??= PhpProcess::start();

        return self::$other->run(<<<'PHP'
            try {
                return ($doors[$login[0]] ??= Harness\Door::open($name, $login))->value($sql);
            } catch (Exception $error) {
                throw new Exception($error->getMessage(), Harness\Door::errorCode($error));
            }
            PHP, ['name' => $this->name, 'login' => $this->schema->login(), 'sql' => $sql]);
    }
}
