<?php

/**
 * The selectcache extension, for editors and static analysers.
 *
 * @generate-class-entries
 */

declare(strict_types=1);

namespace SelectCache;

/** Everything that the extension throws extends this. */
class Exception extends \RuntimeException
{
}

/** An argument cannot be used: a malformed DSN or key, a missing parameter, a negative TTL. */
final class ArgumentException extends Exception
{
}

/** The INI settings do not allow the call. */
final class ConfigurationException extends Exception
{
}

/** MySQL refused a statement or a connection. getCode() is MySQL's error number. */
final class DatabaseException extends Exception
{
    public string $sqlState = "HY000";
}

enum Distribution
{
    case Ketama;
    case Modulo;
}

enum Outcome: string
{
    /** The rows came from the cache. */
    case Hit = "hit";
    /** The cache had no fresh rows, so they came from the database. */
    case Miss = "miss";
    /** The statement is not one to cache. */
    case Bypass = "bypass";
}

/**
 * What became of a statement.
 *
 * @strict-properties
 */
final class QueryInfo
{
    public readonly Outcome $outcome;

    public readonly string $reason;

    /** The tables that it reads or writes, each as "schema.table". */
    public readonly array $tables;

    /** The cache server that its entry belongs on; null for a bypass. */
    public readonly ?string $server;

    /** In seconds. */
    public readonly float $time;

    private function __construct()
    {
    }
}

/** What code that uses a Database can ask for, so that a test can hand it a mock. */
interface DatabaseInterface
{
    /**
     * Returns what PDO's fetchAll(PDO::FETCH_ASSOC) would.
     *
     * @param array<int|string, mixed> $params
     * @return list<array<string, int|float|string|null>>
     */
    public function query(
        string $sql,
        array $params = [],
        ?int $ttl = null,
        ?int $maxStale = null,
        ?int $nowTtl = null
    ): array;

    /**
     * Returns the first row, or null if there is none.
     *
     * @param array<int|string, mixed> $params
     * @return array<string, int|float|string|null>|null
     */
    public function queryRow(
        string $sql,
        array $params = [],
        ?int $ttl = null,
        ?int $maxStale = null,
        ?int $nowTtl = null
    ): ?array;

    /**
     * Returns the first column of the first row, or null if there is no row.
     *
     * @param array<int|string, mixed> $params
     */
    public function queryValue(
        string $sql,
        array $params = [],
        ?int $ttl = null,
        ?int $maxStale = null,
        ?int $nowTtl = null
    ): int|float|string|null;

    /**
     * Returns the first column of every row.
     *
     * @param array<int|string, mixed> $params
     * @return list<int|float|string|null>
     */
    public function queryColumn(
        string $sql,
        array $params = [],
        ?int $ttl = null,
        ?int $maxStale = null,
        ?int $nowTtl = null
    ): array;

    /**
     * Returns the number of affected rows.
     *
     * @param array<int|string, mixed> $params
     */
    public function execute(string $sql, array $params = []): int;

    /** Calls $work($this) in a transaction: commits if it returns, rolls back if it throws. */
    public function transaction(callable $work): mixed;

    public function inTransaction(): bool;

    /** A string, as in PDO. */
    public function lastInsertId(): string;
}

/**
 * A MySQL connection that caches reads. It connects when a statement first has to reach the database.
 *
 * @strict-properties
 * @not-serializable
 */
final class Database implements DatabaseInterface
{
    /** @param array<string, mixed> $options */
    public function __construct(
        #[\SensitiveParameter] string $dsn,
        ?string $user = null,
        #[\SensitiveParameter] ?string $password = null,
        array $options = []
    ) {
    }

    public function query(
        string $sql,
        array $params = [],
        ?int $ttl = null,
        ?int $maxStale = null,
        ?int $nowTtl = null
    ): array {
    }

    public function queryRow(
        string $sql,
        array $params = [],
        ?int $ttl = null,
        ?int $maxStale = null,
        ?int $nowTtl = null
    ): ?array {
    }

    public function queryValue(
        string $sql,
        array $params = [],
        ?int $ttl = null,
        ?int $maxStale = null,
        ?int $nowTtl = null
    ): int|float|string|null {
    }

    public function queryColumn(
        string $sql,
        array $params = [],
        ?int $ttl = null,
        ?int $maxStale = null,
        ?int $nowTtl = null
    ): array {
    }

    public function execute(string $sql, array $params = []): int
    {
    }

    public function transaction(callable $work): mixed
    {
    }

    public function inTransaction(): bool
    {
    }

    public function lastInsertId(): string
    {
    }
}

/**
 * A key-value cache on the cache servers. A server that fails gives misses and false, never an exception.
 *
 * @strict-properties
 * @not-serializable
 */
final class Cache
{
    /** @param list<string>|null $servers */
    public function __construct(?array $servers = null, ?Distribution $distribution = null)
    {
    }

    public function get(string $key, mixed $default = null): mixed
    {
    }

    /** A TTL is in seconds: null is selectcache.ttl, and 0 is no expiry. */
    public function set(string $key, mixed $value, ?int $ttl = null): bool
    {
    }

    /** Stores the value only if the key has none. */
    public function add(string $key, mixed $value, ?int $ttl = null): bool
    {
    }

    /** True if the key now has no value. */
    public function delete(string $key): bool
    {
    }

    /** Adds to an integer atomically; a missing key counts as 0 and gets the TTL. False if the server failed. */
    public function increment(string $key, int $by = 1, ?int $ttl = null): int|false
    {
    }

    /** Returns the key's value, or stores and returns $compute(). Of many callers at once, one computes. */
    public function remember(string $key, callable $compute, ?int $ttl = null): mixed
    {
    }

    /**
     * @param iterable<string> $keys
     * @return array<string, mixed>
     */
    public function getMultiple(iterable $keys, mixed $default = null): array
    {
    }

    /** @param iterable<string, mixed> $values */
    public function setMultiple(iterable $values, ?int $ttl = null): bool
    {
    }

    /** @param iterable<string> $keys */
    public function deleteMultiple(iterable $keys): bool
    {
    }

    /** The server that holds the key, as "host:port". */
    public function serverFor(string $key): string
    {
    }
}

/**
 * A memoized value, for code that cannot sit in a closure.
 *
 * @strict-properties
 * @not-serializable
 */
final class Memo
{
    /** Whether the value was found. If not, compute it and call end(). */
    public readonly bool $hit;

    /** Null unless it was found. */
    public readonly mixed $value;

    private function __construct()
    {
    }

    /**
     * Looks the value up. If there is none, what is read from now until end() decides how long it is kept.
     *
     * @param array<int, string|null>|null $login as for memoize()
     */
    public static function begin(string $key, ?int $ttl = null, #[\SensitiveParameter] ?array $login = null): Memo
    {
    }

    /** Stores the value. False if it was not stored; lastMemo() tells why. */
    public function end(mixed $value): bool
    {
    }

    /** Ends without storing anything. */
    public function cancel(): void
    {
    }
}

/**
 * The page that this request is recording.
 *
 * @strict-properties
 * @not-serializable
 */
final class Page
{
    private function __construct()
    {
    }

    /** Keeps it from being stored. The reason shows in the X-SelectCache header and in selectcache top. */
    public function cancel(string $reason): void
    {
    }

    /** Shortens its life. With less than a second it is not stored. */
    public function expireIn(int $seconds): void
    {
    }

    /** The next SQL statement runs as usual, but the page does not depend on it, and it may write. */
    public function ignoreNextStatement(): void
    {
    }

    /**
     * If a write has dropped the stored page but may not have changed its rows, gives $run the SQL of each read in
     * doubt, to run on the page's own connection. If all have the same rows, it sends that page and exits.
     */
    public function recheck(callable $run): void
    {
    }
}

/**
 * What the selectcache command asks of all hosts at once. It may change with any release.
 *
 * @internal
 */
final class Hosts
{
    /** Why nothing can be cached now, or null. */
    public static function obstacle(): ?string
    {
    }

    /** The same, but for a pause or a missing follower. */
    public static function fault(): ?string
    {
    }

    /** @return list<array<string, mixed>> the clock servers, and then the others */
    public static function servers(): array
    {
    }

    /** @return list<array{age: int, server: int, text: string}> what the workers reported in the last minute */
    public static function summaries(): array
    {
    }

    /** False unless every clock server confirmed it. */
    public static function setPaused(bool $paused): bool
    {
    }

    /** Whether an open connection sees a table or view of this name, as invalidate() asks; null if none can tell. */
    public static function hasTable(string $name): ?bool
    {
    }

    /**
     * Without running a statement: why it could not be cached, or would invalidate everything; or null.
     *
     * @return array<string, mixed>|null its cause, lacksGrant and schema, as in sc_foreseen
     */
    public static function foresee(Database $database, string $sql): ?array
    {
    }
}

/**
 * Returns what $compute returns, and keeps it until a write changes something that $compute read.
 *
 * @param array<int, string|null>|null $login the DSN, user and password, if $compute is what connects
 */
function memoize(string $key, callable $compute, ?int $ttl = null, ?array $login = null): mixed
{
}

/** What became of this request's latest memoized value; null before the first. */
function lastMemo(): ?QueryInfo
{
}

/**
 * Sends the stored response to this request and exits, or records this one. Null if it is not recorded.
 * Needs selectcache.pages = 1.
 *
 * @param string $key whatever else the page depends on, such as the version of the code
 * @param list<string> $trusted functions, methods and files whose own reads of the request do not count
 * @param bool $explain whether the X-SelectCache header names inputs, files and tables
 * @param array<int, string|null>|null $login as for memoize()
 * @param array<string, string> $derived for each global variable that trusted code will work out from the request, a
 *     text that determines it. A page that uses the variable is served only to requests that give the same text.
 */
function cachePage(
    ?int $ttl = null,
    string $key = "",
    array $trusted = [],
    bool $explain = false,
    ?array $login = null,
    array $derived = []
): ?Page {
}

/**
 * Code that is compiled with selectcache.pages = 1 calls this with each key that it reads of the request.
 *
 * @internal
 */
function noteKey(int $arrays, ?string $rival, mixed $key): mixed
{
}

/**
 * The same for the name of a variable that it uses whole.
 *
 * @internal
 */
function noteName(mixed $name): mixed
{
}

/**
 * The same before a `global` statement outside a function, which it skips if this is false.
 *
 * @internal
 */
function bindsGlobal(string $name): bool
{
}

/** Calls $work with its PDO and mysqli reads cached. Needs selectcache.mysqlnd = marked or all. */
function cached(callable $work, ?int $ttl = null, ?int $maxStale = null, ?int $nowTtl = null): mixed
{
}

/** Calls $work with every read going to the database. Writes still invalidate. */
function uncached(callable $work): mixed
{
}

/**
 * Drops the cached reads of tables and views, each given as "schema.table". False if no clock server confirmed it,
 * or if the open connections show a name to be neither.
 */
function invalidate(string $table, string ...$tables): bool
{
}

/** Drops every cached read of the namespace. False if no clock server confirmed it. */
function invalidateAll(): bool
{
}

/** In a long-lived worker, call this at the start of each request or job. It ends the one before. */
function beginRequest(): void
{
}

/** What became of this request's latest statement, through either door; null before the first. */
function lastQuery(): ?QueryInfo
{
}

/**
 * This request's totals, and the size of this worker's local tier.
 *
 * @return array<string, int|float>
 */
function stats(): array
{
}
