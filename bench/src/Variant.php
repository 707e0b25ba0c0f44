<?php

declare(strict_types=1);

namespace Bench;

use Bench\Stores\ApcuStore;
use Bench\Stores\MemcachedStore;
use Bench\Stores\PatientStore;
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
    case Patient = 'selectcache, maxStale on best sellers';
    case ByTable = 'selectcache, invalidation = tables';

    public function store(): Store
    {
        return match ($this) {
            self::NoCache, self::QueryCache, self::Pdo => new PdoStore(),
            self::Memcached => new MemcachedStore(),
            self::Apcu => new ApcuStore(),
            self::Patient => new PatientStore(),
            self::Database, self::ByTable => SelectCacheStore::fromEnvironment(keepsLog: false),
        };
    }

    public function usesExtension(): bool
    {
        return in_array($this, [self::Database, self::Pdo, self::Patient, self::ByTable], true);
    }

    /** @return array<string, scalar> */
    public function ini(): array
    {
        return match ($this) {
            self::Pdo => ['selectcache.mysqlnd' => 'all'],
            self::ByTable => ['selectcache.invalidation' => 'tables'],
            default => [],
        };
    }
}
