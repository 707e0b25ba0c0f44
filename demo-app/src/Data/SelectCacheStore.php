<?php

declare(strict_types=1);

namespace Shop\Data;

use SelectCache\Database;

/** The shop's whole use of the cache. Nothing here, or anywhere in the shop, invalidates anything. */
final class SelectCacheStore implements Store
{
    public function __construct(private readonly Database $database, private readonly ?QueryLog $log)
    {
    }

    public static function fromEnvironment(bool $keepsLog): self
    {
        $database = new Database(
            (string) getenv('SHOP_DSN'),
            (string) getenv('SHOP_USER'),
            (string) getenv('SHOP_PASSWORD'),
            ['persistent' => true],
        );

        return new self($database, $keepsLog ? new QueryLog() : null);
    }

    public function query(string $sql, array $parameters = []): array
    {
        $rows = $this->database->query($sql, $parameters);
        $this->log?->recordLastQuery($sql, $parameters);

        return $rows;
    }

    public function execute(string $sql, array $parameters = []): int
    {
        $affected = $this->database->execute($sql, $parameters);
        $this->log?->recordLastQuery($sql, $parameters);

        return $affected;
    }

    public function transaction(callable $work): mixed
    {
        return $this->database->transaction($work);
    }

    public function lastInsertId(): int
    {
        return (int) $this->database->lastInsertId();
    }

    public function log(): ?QueryLog
    {
        return $this->log;
    }
}
