<?php

declare(strict_types=1);

namespace Bench\Stores;

use Memcached;

/** php-memcached tuned for speed: persistent connections without Nagle's delay, igbinary, and no compression. */
final class MemcachedStore extends CacheAsideStore
{
    private readonly Memcached $memcached;

    public function __construct()
    {
        $this->memcached = new Memcached('shop');
        if ($this->memcached->isPristine()) {
            $this->memcached->setOptions([
                Memcached::OPT_LIBKETAMA_COMPATIBLE => true,
                Memcached::OPT_TCP_NODELAY => true,
                Memcached::OPT_SERIALIZER => Memcached::SERIALIZER_IGBINARY,
                Memcached::OPT_COMPRESSION => false,
            ]);
            foreach (explode(',', getenv('SHOP_MEMCACHED')) as $address) {
                [$host, $port] = explode(':', $address);
                $this->memcached->addServer($host, (int) $port);
            }
        }
    }

    public function get(string $key): array|false
    {
        return $this->memcached->get($key);
    }

    public function set(string $key, array $rows): void
    {
        $this->memcached->set($key, $rows);
    }
}
