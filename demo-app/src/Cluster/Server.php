<?php

declare(strict_types=1);

namespace Shop\Cluster;

/** One entry of selectcache.servers: host[:port[:weight]], [v6]:port or /socket. */
final class Server
{
    /** As the extension names it: without the weight. */
    public readonly string $address;

    public function __construct(public readonly string $entry)
    {
        $this->address = (new \SelectCache\Cache([$entry]))->serverFor('any');
    }

    /** @return list<self> */
    public static function configured(): array
    {
        $entries = preg_split('/[\s,]+/', (string) ini_get('selectcache.servers'), flags: PREG_SPLIT_NO_EMPTY);

        return array_map(static fn (string $entry): self => new self($entry), $entries);
    }

    /** For placing keys only: nothing ever connects to it. */
    public static function imaginary(): self
    {
        return new self('new-server.invalid:11211');
    }

    public function socketAddress(): string
    {
        return (str_starts_with($this->address, '/') ? 'unix://' : 'tcp://') . $this->address;
    }
}
