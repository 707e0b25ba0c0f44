<?php

declare(strict_types=1);

namespace Harness;

/** A fresh schema, and the ways to connect to it as the account that may do everything. */
final class Schema
{
    public readonly string $dsn;
    public readonly string $user;
    public readonly string $password;

    private function __construct(public readonly DatabaseServer $server, public readonly string $name)
    {
        $this->dsn = $server->dsn($name);
        $this->user = $server->user;
        $this->password = $server->password;
    }

    /** @param string $sql statements that fill it; triggers and routines need no DELIMITER */
    public static function create(string $sql = '', string $name = 'test', ?DatabaseServer $server = null): self
    {
        $schema = new self($server ?? DatabaseServer::shared(), $name);
        $schema->server->sql("CREATE DATABASE `$name`");
        if (trim($sql) !== '') {
            $schema->sql($sql);
        }

        return $schema;
    }

    /** Another schema with the same tables and rows, but no foreign keys, views or stored code. */
    public function copy(string $name): self
    {
        $copy = self::create(name: $name, server: $this->server);
        foreach (array_map(current(...), $this->sql('SHOW TABLES')) as $table) {
            $original = "`$this->name`.`$table`";
            $copy->sql("CREATE TABLE `$table` LIKE $original; INSERT INTO `$table` SELECT * FROM $original");
        }

        return $copy;
    }

    /**
     * The first arguments of both `new PDO` and `new SelectCache\Database`, to hand to another process.
     *
     * @return array{string, string, string}
     */
    public function login(): array
    {
        return [$this->dsn, $this->user, $this->password];
    }

    /** @param array<string, mixed> $options */
    public function database(array $options = []): \SelectCache\Database
    {
        return new \SelectCache\Database($this->dsn, $this->user, $this->password, $options);
    }

    /** @param array<int, mixed> $options */
    public function pdo(array $options = []): \PDO
    {
        return new \PDO($this->dsn, $this->user, $this->password, $options);
    }

    public function mysqli(): \mysqli
    {
        return new \mysqli('127.0.0.1', $this->user, $this->password, $this->name, $this->server->port);
    }

    /**
     * DatabaseServer::sql() in this schema: the cache sees nothing of it.
     *
     * @param list<scalar|null> $parameters
     * @return list<array<string, mixed>>
     */
    public function sql(string $sql, array $parameters = []): array
    {
        return $this->server->sql("USE `$this->name`; " . rtrim($sql), $parameters);
    }
}
