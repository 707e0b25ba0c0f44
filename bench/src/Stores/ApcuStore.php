<?php

declare(strict_types=1);

namespace Bench\Stores;

final class ApcuStore extends CacheAsideStore
{
    public function get(string $key): array|false
    {
        return apcu_fetch($key);
    }

    public function set(string $key, array $rows): void
    {
        apcu_store($key, $rows);
    }
}
