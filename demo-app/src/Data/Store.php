<?php

declare(strict_types=1);

namespace Shop\Data;

/** All that the shop asks of a database. The benchmarks put other caches behind it. */
interface Store
{
    /**
     * @param list<int|string> $parameters
     * @return list<array<string, mixed>>
     */
    public function query(string $sql, array $parameters = []): array;

    /**
     * Returns the number of affected rows.
     *
     * @param list<int|string> $parameters
     */
    public function execute(string $sql, array $parameters = []): int;

    /** Commits if $work returns, and rolls back if it throws. */
    public function transaction(callable $work): mixed;

    public function lastInsertId(): int;

    /** What became of this request's statements, if the store keeps track. */
    public function log(): ?QueryLog;
}
