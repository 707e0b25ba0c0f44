<?php

declare(strict_types=1);

namespace Bench\Stores;

use SelectCache\Database;
use Shop\Data\QueryLog;
use Shop\Data\Store;

/** selectcache, with the shop's two best-seller lists allowed to be a little old. */
final class PatientStore implements Store
{
    public const MAX_STALE = 10;

    private const BEST_SELLERS = 'ORDER BY sold DESC';

    private readonly Database $database;

    public function __construct()
    {
        $login = array_map(getenv(...), ['SHOP_DSN', 'SHOP_USER', 'SHOP_PASSWORD']);
        $this->database = new Database(...$login, options: ['persistent' => true]);
    }

    public function query(string $sql, array $parameters = []): array
    {
        $maxStale = str_contains($sql, self::BEST_SELLERS) ? self::MAX_STALE : null;

        return $this->database->query($sql, $parameters, maxStale: $maxStale);
    }

    public function execute(string $sql, array $parameters = []): int
    {
        return $this->database->execute($sql, $parameters);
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
        return null;
    }
}
