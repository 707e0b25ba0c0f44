<?php

declare(strict_types=1);

namespace Bench\Stores;

/** Cache-aside as people write it, less the invalidation, which would only slow it down. */
abstract class CacheAsideStore extends PdoStore
{
    public function query(string $sql, array $parameters = []): array
    {
        $key = hash('xxh128', $sql . serialize($parameters));
        $rows = $this->get($key);
        if ($rows === false) {
            $rows = parent::query($sql, $parameters);
            $this->set($key, $rows);
        }

        return $rows;
    }

    /** @return list<array<string, mixed>>|false */
    abstract public function get(string $key): array|false;

    /** @param list<array<string, mixed>> $rows */
    abstract public function set(string $key, array $rows): void;
}
