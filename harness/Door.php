<?php

declare(strict_types=1);

namespace Harness;

/**
 * A connection through any of the ways that an application has to run SQL, with Database's methods, so that one
 * test covers them all. PDO and mysqli are cached only under `selectcache.mysqlnd = all`.
 */
final class Door
{
    public const NAMES = ['Database', 'PDO emulated', 'PDO native', 'mysqli query', 'mysqli prepared'];

    private const NOT_PREPARABLE = 1295;

    private function __construct(
        public readonly string $name,
        public readonly \SelectCache\Database|\PDO|\mysqli $connection,
    ) {
    }

    /**
     * The doors whose reads this process caches.
     *
     * @return list<string>
     */
    public static function names(): array
    {
        $hooked = extension_loaded('mysqlnd') && ini_get('selectcache.mysqlnd') === 'all';

        return $hooked ? self::NAMES : ['Database'];
    }

    /** @param array{string, string, string} $login as Schema::login() gives it */
    public static function open(string $name, array $login): self
    {
        return new self($name, match ($name) {
            'Database' => new \SelectCache\Database(...$login),
            'PDO emulated', 'PDO native' => new \PDO(...$login, options: [
                \PDO::ATTR_EMULATE_PREPARES => $name === 'PDO emulated',
            ]),
            'mysqli query', 'mysqli prepared' => self::mysqli(...$login),
        });
    }

    /** MySQL's error number, from the exception of any door. */
    public static function errorCode(\Throwable $error): int
    {
        return (int) ($error instanceof \PDOException ? $error->errorInfo[1] ?? $error->getCode() : $error->getCode());
    }

    /**
     * @param list<scalar|null> $parameters for `?`
     * @return list<array<string, mixed>>
     */
    public function query(string $sql, array $parameters = []): array
    {
        return $this->connection instanceof \SelectCache\Database
            ? $this->connection->query($sql, $parameters)
            : $this->run($sql, $parameters)[0];
    }

    /**
     * The first column of the first row, or null.
     *
     * @param list<scalar|null> $parameters
     */
    public function value(string $sql, array $parameters = []): mixed
    {
        return array_values($this->query($sql, $parameters)[0] ?? [null])[0];
    }

    /** @param list<scalar|null> $parameters */
    public function execute(string $sql, array $parameters = []): int
    {
        return $this->connection instanceof \SelectCache\Database
            ? $this->connection->execute($sql, $parameters)
            : $this->run($sql, $parameters)[1];
    }

    public function lastInsertId(): string
    {
        return $this->connection instanceof \mysqli
            ? (string) $this->connection->insert_id
            : $this->connection->lastInsertId();
    }

    private static function mysqli(string $dsn, string $user, string $password): \mysqli
    {
        preg_match_all('/(\w+)=([^;]*)/', $dsn, $found);
        $parts = array_combine($found[1], $found[2]);
        $mysqli = new \mysqli();
        $mysqli->options(MYSQLI_OPT_INT_AND_FLOAT_NATIVE, 1);
        $mysqli->options(MYSQLI_SET_CHARSET_NAME, $parts['charset'] ?? 'utf8mb4');
        $mysqli->real_connect($parts['host'], $user, $password, $parts['dbname'] ?? null, (int) $parts['port']);

        return $mysqli;
    }

    /**
     * @param list<scalar|null> $parameters
     * @return array{list<array<string, mixed>>, int} the first result's rows, and its affected rows
     */
    private function run(string $sql, array $parameters): array
    {
        if ($this->connection instanceof \PDO) {
            return $this->runPdo($sql, $parameters);
        }
        try {
            $statement = $this->name === 'mysqli prepared' ? $this->connection->prepare($sql) : null;
        } catch (\mysqli_sql_exception $error) {
            $statement = $error->getCode() === self::NOT_PREPARABLE ? null : throw $error;
        }
        $source = $statement ?? $this->connection;
        $result = $statement
            ? self::bindAndRun($statement, $parameters)
            : $source->query($this->fill($sql, $parameters));
        $outcome = [$result instanceof \mysqli_result ? $result->fetch_all(MYSQLI_ASSOC) : [], $source->affected_rows];
        while ($source->more_results() && $source->next_result()) {
            $statement ? $statement->get_result() : $source->store_result();
        }

        return $outcome;
    }

    /**
     * @param list<scalar|null> $parameters
     * @return array{list<array<string, mixed>>, int}
     */
    private function runPdo(string $sql, array $parameters): array
    {
        $statement = $this->connection->prepare($sql);
        foreach ($parameters as $index => $value) {
            $type = is_int($value) || is_bool($value) ? \PDO::PARAM_INT : \PDO::PARAM_STR;
            $statement->bindValue($index + 1, $value, $type);
        }
        $statement->execute();
        $rows = $statement->columnCount() > 0 ? $statement->fetchAll(\PDO::FETCH_ASSOC) : [];
        $outcome = [$rows, $statement->rowCount()];
        while ($statement->nextRowset()) {
            $statement->fetchAll();
        }

        return $outcome;
    }

    /** @param list<scalar|null> $parameters */
    private static function bindAndRun(\mysqli_stmt $statement, array $parameters): \mysqli_result|false
    {
        $type = static fn ($value) => is_int($value) || is_bool($value) ? 'i' : (is_float($value) ? 'd' : 's');
        if ($parameters !== []) {
            $statement->bind_param(implode(array_map($type, $parameters)), ...$parameters);
        }
        $statement->execute();

        return $statement->get_result();
    }

    /**
     * Writes the parameters in place of the first question marks, wherever those stand.
     *
     * @param list<scalar|null> $parameters
     */
    private function fill(string $sql, array $parameters): string
    {
        $pieces = explode('?', $sql, count($parameters) + 1);
        foreach ($parameters as $index => $value) {
            $pieces[$index] .= is_string($value)
                ? "'{$this->connection->real_escape_string($value)}'"
                : var_export(is_bool($value) ? (int) $value : $value, true);
        }

        return implode($pieces);
    }
}
