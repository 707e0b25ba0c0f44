<?php

declare(strict_types=1);

namespace Race;

use Harness\{Door, Response};
use SelectCache\Outcome;

/**
 * One process, or one FPM request, in the race. Each table has a single row, with a version column for each writer.
 * A read is stale if it shows less than the board did before the read, or its request, began.
 */
final class Racer
{
    private const READS_IN_A_ROW = 100;
    /** The long pages outlast the reuse of their clocks. */
    private const PAGE_LENGTHS = [30, 30, 30, 10_000];
    private const PAGE_WRITER = Board::WRITERS - 1;

    /** @var array<string, array{reads: int, hits: int, stale: int}> by place and door */
    private array $tally = [];
    /** @var array<string, Door> */
    private array $doors = [];
    private readonly Board $board;

    /** @param array{string, string, string} $login */
    public function __construct(int $boardKey, private readonly array $login)
    {
        $this->board = new Board($boardKey);
    }

    public function keepWriting(int $writer): array
    {
        while (!$this->board->isStopped()) {
            usleep(mt_rand(10_000, 150_000));
            $door = $this->anyDoor();
            $table = $this->write($door, $writer);
            $this->read($door, $table, $this->board->floors());
        }

        return $this->tally;
    }

    public function keepReading(int $reader): array
    {
        while (!$this->board->isStopped()) {
            $door = $this->anyDoor();
            for ($i = 0; $i < self::READS_IN_A_ROW; $i++) {
                $this->read($door, mt_rand(0, Board::TABLES - 1), $this->board->floors());
            }
            $this->board->reportReads($reader, array_sum(array_column($this->tally, 'reads')));
        }

        return $this->tally;
    }

    /** For a racer far from the database: whole writes fit inside its misses, and it checks what those stored. */
    public function keepRereading(): array
    {
        for ($variant = 100; !$this->board->isStopped(); $variant++) {
            $door = $this->anyDoor();
            $table = mt_rand(0, Board::TABLES - 1);
            for ($i = 0; $i < 3; $i++) {
                $this->read($door, $table, $this->board->floors(), $variant);
            }
        }

        return $this->tally;
    }

    public function keepBrowsing(int $reader, string $url): array
    {
        for ($nextWrite = 0; !$this->board->isStopped();) {
            $writes = microtime(true) > $nextWrite;
            $nextWrite = $writes ? microtime(true) + 0.2 : $nextWrite;
            $query = http_build_query(['board' => $this->board->key, 'login' => $this->login, 'writes' => $writes]);
            $this->tally = self::merge($this->tally, Response::fetch("$url/?$query")->json());
            $this->board->reportReads($reader, array_sum(array_column($this->tally, 'reads')));
        }

        return $this->tally;
    }

    /** A page may reuse clocks, so it is held to the writes before it began, and to its own. */
    public function servePage(bool $writes): array
    {
        $floors = $this->board->floors();
        $door = $this->anyDoor();
        $length = self::PAGE_LENGTHS[array_rand(self::PAGE_LENGTHS)];
        for ($i = 0; $i < $length; $i++) {
            if ($writes && $i === $length / 2) {
                $floors[$this->write($door, self::PAGE_WRITER)][self::PAGE_WRITER]++;
            }
            $this->read($door, mt_rand(0, Board::TABLES - 1), $floors);
        }

        return $this->tally;
    }

    public static function merge(array ...$tallies): array
    {
        $total = [];
        foreach ($tallies as $tally) {
            foreach ($tally as $way => $counts) {
                foreach ($counts as $name => $count) {
                    $total[$way][$name] = ($total[$way][$name] ?? 0) + $count;
                }
            }
        }

        return $total;
    }

    private function anyDoor(): Door
    {
        $name = Door::names()[array_rand(Door::names())];

        return $this->doors[$name] ??= Door::open($name, $this->login);
    }

    /** Returns the table that it wrote. */
    private function write(Door $door, int $writer): int
    {
        $table = mt_rand(0, Board::TABLES - 1);
        $version = $this->board->floors()[$table][$writer] + 1;
        $inTransaction = mt_rand(0, 2) === 0;
        $inTransaction && $door->execute('BEGIN');
        $door->execute("UPDATE t$table SET v$writer = ?", [$version]);
        $inTransaction && $door->execute('COMMIT');
        $this->board->raiseFloor($table, $writer, $version);

        return $table;
    }

    /**
     * @param list<list<int>> $floors
     * @param ?int $variant of the query. By default a few are rare, so entries lie unread while clocks move on.
     */
    private function read(Door $door, int $table, array $floors, ?int $variant = null): void
    {
        $variant ??= mt_rand(1, 100) <= 98 ? 0 : mt_rand(1, 10);
        [$row] = $door->query("SELECT v0, v1, v2 FROM t$table WHERE v0 >= ?", [-$variant]);

        $counts = &$this->tally[(PHP_SAPI === 'cli' ? 'CLI, ' : 'FPM, ') . $door->name];
        $counts ??= ['reads' => 0, 'hits' => 0, 'stale' => 0];
        $counts['reads']++;
        $counts['hits'] += \SelectCache\lastQuery()->outcome === Outcome::Hit;
        [$v0, $v1, $v2] = $floors[$table];
        $counts['stale'] += $row['v0'] < $v0 || $row['v1'] < $v1 || $row['v2'] < $v2;
    }
}
