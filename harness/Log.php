<?php

declare(strict_types=1);

namespace Harness;

/** One reading of a namespace's log on a selectcached, as docs/internals/protocol.md specifies it. */
final class Log
{
    public readonly int $epoch;
    public readonly int $floor;
    public readonly int $sequence;
    /** Bit 0 is Clocks::FLAGS[0], and so on. */
    public readonly int $flags;
    /** @var array<int, list<string>> by clock */
    private array $announcements = [];
    /** @var array<int, array<int, string>> by clock and sequence */
    private array $notes = [];
    private int $offset = 0;

    private function __construct(private readonly string $body)
    {
        [$this->epoch, $this->floor, , $this->sequence, $this->flags] = array_map($this->number(...), range(1, 5));
        for ($count = $this->number(); $count > 0; $count--) {
            $clock = $this->number();
            $this->announcements[$clock][] = $this->note();
        }
        for ($tables = $this->number(); $tables > 0; $tables--) {
            [$clock, $sequence, $count] = [$this->number(), $this->number(), $this->number()];
            for ($this->notes[$clock] = []; $count > 0; $count--) {
                $sequence += $this->number();
                $this->notes[$clock][$sequence] = $this->note();
            }
        }
    }

    /**
     * @param resource $connection
     * @param list<string> $clocks those whose notes are wanted, such as test.item or everything
     * @return ?self null if the server keeps no log
     */
    public static function read($connection, array $clocks = [], string $namespace = 'sc'): ?self
    {
        $wanted = implode('', array_map(static fn (string $clock): string => hash('xxh3', $clock), $clocks));
        fwrite($connection, "lg $namespace:log" . ($clocks === [] ? '' : " W$wanted S0000000000000000") . "\r\n");
        $line = (string) fgets($connection);
        if ($line === "ERROR\r\n") {
            return null;
        }
        if (preg_match('/^VA (\d+)/', $line, $found) !== 1) {
            throw new \RuntimeException("The log could not be read: $line");
        }

        return new self(stream_get_contents($connection, (int) $found[1] + 2));
    }

    /** @return list<string> the notes of the clock's open announcements */
    public function announcements(string $clock): array
    {
        return $this->announcements[self::numberOf($clock)] ?? [];
    }

    /** @return array<int, string> its latest notes by their sequence, oldest first */
    public function notes(string $clock): array
    {
        return $this->notes[self::numberOf($clock)] ?? throw new \LogicException("$clock was not asked for");
    }

    private static function numberOf(string $clock): int
    {
        return unpack('J', hash('xxh3', $clock, true))[1];
    }

    private function number(): int
    {
        for ($number = $shift = 0, $byte = 128; $byte >= 128; $shift += 7) {
            $byte = ord($this->body[$this->offset++]);
            $number |= ($byte & 127) << $shift;
        }

        return $number;
    }

    private function note(): string
    {
        $length = $this->number();
        $this->offset += $length;

        return substr($this->body, $this->offset - $length, $length);
    }
}
