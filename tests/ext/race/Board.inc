<?php

declare(strict_types=1);

namespace Race;

/**
 * Numbers in shared memory. Each has one process that writes it, or is written under the lock.
 * Reading them is hearing from another process, so a page does that only at its start and its end.
 */
final class Board
{
    public const TABLES = 4;
    public const WRITERS = 4;
    public const READERS = 4;
    /** More than any page reads, so that a page has not read the next one's clock in advance. */
    public const TWINS = 60;

    private const READS = self::TABLES * self::WRITERS;
    private const RETURNS = self::READS + self::READERS;
    private const COUNTER = self::RETURNS + 2 * self::TWINS;
    private const STOP = self::COUNTER + 1;

    private readonly \Shmop $memory;

    public function __construct(public readonly int $key)
    {
        $this->memory = shmop_open($key, 'c', 0600, 8 * (self::STOP + 1));
    }

    public function remove(): void
    {
        shmop_delete($this->memory);
    }

    /**
     * The versions whose writes have returned: no later read may see less.
     *
     * @return list<list<int>> by table, then by writer
     */
    public function floors(): array
    {
        return array_chunk($this->get(0, self::READS), self::WRITERS);
    }

    public function raiseFloor(int $table, int $writer, int $version): void
    {
        $this->put($table * self::WRITERS + $writer, $version);
    }

    public function noteTwinWrite(int $version): void
    {
        $this->put(self::RETURNS + 2 * ($version % self::TWINS) + 1, hrtime(true));
        $this->put(self::RETURNS + 2 * ($version % self::TWINS), $version);
    }

    /** @param int $time as from hrtime() */
    public function hadTwinWriteReturned(int $version, int $time): bool
    {
        [$latest, $returned] = $this->get(self::RETURNS + 2 * ($version % self::TWINS), 2);

        return $latest === $version && $returned < $time;
    }

    /** What the last holder of the lock wrote. */
    public function counter(): int
    {
        return $this->get(self::COUNTER, 1)[0];
    }

    public function setCounter(int $count): void
    {
        $this->put(self::COUNTER, $count);
    }

    public function reads(): int
    {
        return array_sum($this->get(self::READS, self::READERS));
    }

    public function reportReads(int $reader, int $count): void
    {
        $this->put(self::READS + $reader, $count);
    }

    public function isStopped(): bool
    {
        return $this->get(self::STOP, 1) === [1];
    }

    public function stop(): void
    {
        $this->put(self::STOP, 1);
    }

    /** @return list<int> */
    private function get(int $index, int $count): array
    {
        return array_values(unpack('q*', shmop_read($this->memory, 8 * $index, 8 * $count)));
    }

    private function put(int $index, int $number): void
    {
        shmop_write($this->memory, pack('q', $number), 8 * $index);
    }
}
