<?php

declare(strict_types=1);

namespace Shop\Cluster;

use SelectCache\Cache;
use SelectCache\Distribution;

/** Where the extension puts sample keys before and after the servers change. */
final class Reshuffle
{
    public const KEYS = 6000;
    public const DRAWN_KEYS = 240;

    /** From 0 to 1. */
    public readonly float $movedShare;

    /** @var list<array{before: int, after: int}> the servers' numbers for some keys, in their order on the ring */
    public readonly array $drawn;

    /**
     * @param array<int, Server> $before by number
     * @param array<int, Server> $after a server that stays keeps its number
     */
    public function __construct(public readonly Distribution $distribution, array $before, array $after)
    {
        $keys = array_map(static fn (int $number): string => "key-$number", range(1, self::KEYS));
        $oldOwners = $this->owners($keys, $before);
        $newOwners = $this->owners($keys, $after);
        $this->movedShare = count(array_diff_assoc($oldOwners, $newOwners)) / self::KEYS;

        $positions = array_map(self::position(...), array_slice($keys, 0, self::DRAWN_KEYS));
        asort($positions);
        $this->drawn = array_map(
            static fn (int $index): array => ['before' => $oldOwners[$index], 'after' => $newOwners[$index]],
            array_keys($positions),
        );
    }

    /**
     * @param list<string> $keys
     * @param array<int, Server> $servers
     * @return list<int>
     */
    private function owners(array $keys, array $servers): array
    {
        $cache = new Cache(array_column($servers, 'entry'), $this->distribution);
        $numbers = array_combine(array_column($servers, 'address'), array_keys($servers));

        return array_map(static fn (string $key): int => $numbers[$cache->serverFor($key)], $keys);
    }

    /** A key's place on ketama's ring. */
    private static function position(string $key): int
    {
        return unpack('V', md5($key, binary: true))[1];
    }
}
