<?php

declare(strict_types=1);

namespace Bench;

use Bench\Stores\ApcuStore;
use Bench\Stores\MemcachedStore;
use Bench\Stores\PdoStore;
use Shop\Data\SelectCacheStore;
use Shop\Data\Store;

/** Where the shop's rows come from. The peers run in a PHP without the extension. */
enum Variant: string
{
    case NoCache = 'no cache';
    case QueryCache = "MariaDB's query cache";
    case Memcached = 'php-memcached';
    case Apcu = 'APCu';
    case Database = 'selectcache';
    case Pdo = 'selectcache under PDO';

    public function store(): Store
    {
        return match ($this) {
            self::NoCache, self::QueryCache, self::Pdo => new PdoStore(),
            self::Memcached => new MemcachedStore(),
            self::Apcu => new ApcuStore(),
            self::Database => SelectCacheStore::fromEnvironment(keepsLog: false),
        };
    }

    public function usesExtension(): bool
    {
        return $this === self::Database || $this === self::Pdo;
    }

    /** @return array<string, scalar> */
    public function ini(): array
    {
        return $this === self::Pdo ? ['selectcache.mysqlnd' => 'all'] : [];
    }
}
