<?php

declare(strict_types=1);

namespace Race;

use Harness\{Door, Response};

/**
 * One process, or one FPM request, in the race. Row 1 of each table has a version column for each writer. A read is
 * stale if it shows less than the board did before the read, or its request, began. Row 2 is written and never read.
 */
final class Racer
{
    public const PAGE_WRITER = 2;
    public const KILLED_WRITER = 3;

    private const READS_IN_A_ROW = 100;
    /** The long pages outlast the reuse of their clocks. */
    private const PAGE_LENGTHS = [30, 30, 30, 10_000];
    /** Entries that only one writer reads. */
    private const OWN_VARIANT = 50;

    public readonly Tally $tally;
    public readonly Board $board;
    /** @var array<string, Door> */
    private array $doors = [];

    /** @param array{board: int, login: array{string, string, string}, folder: string, keepsLog: bool} $setting */
    public function __construct(public readonly array $setting)
    {
        $this->board = new Board((int) $setting['board']);
        $this->tally = new Tally();
    }

    public static function schema(): string
    {
        $sql = '';
        for ($table = 0; $table < Board::TABLES; $table++) {
            $sql .= "CREATE TABLE t$table (id INT PRIMARY KEY, v0 INT, v1 INT, v2 INT, v3 INT);";
            $sql .= "INSERT INTO t$table VALUES (1, 0, 0, 0, 0), (2, 0, 0, 0, 0);";
        }

        return $sql;
    }

    public function keepWriting(int $writer): void
    {
        while (!$this->board->isStopped()) {
            usleep(mt_rand(10_000, 150_000));
            $door = $this->anyDoor();
            $table = $this->write($door, $writer);
            $this->read($door, $table, $this->board->floors());
            $this->writeHarmlessly($door, $writer);
        }
    }

    public function keepReading(int $reader): void
    {
        while (!$this->board->isStopped()) {
            $door = $this->anyDoor();
            for ($i = 0; $i < self::READS_IN_A_ROW; $i++) {
                $this->read($door, self::anyTable(), $this->board->floors());
            }
            $this->board->reportReads($reader, $this->tally->total('reads'));
        }
    }

    /** For a racer far from the database: whole writes fit inside its misses, and it checks what those stored. */
    public function keepRereading(): void
    {
        for ($variant = 100; !$this->board->isStopped(); $variant++) {
            $door = $this->anyDoor();
            $table = self::anyTable();
            for ($i = 0; $i < 3; $i++) {
                $this->read($door, $table, $this->board->floors(), $variant);
            }
        }
    }

    /** @param list<string> $urls of the hosts; with none, this process serves the pages as a long-lived worker does */
    public function keepBrowsing(int $reader, array $urls = [], bool $mayWrite = true): void
    {
        for ($nextWrite = 0; !$this->board->isStopped();) {
            $writes = $mayWrite && microtime(true) > $nextWrite;
            $nextWrite = $writes ? microtime(true) + 0.2 : $nextWrite;
            $urls === [] ? $this->servePage($writes) : $this->visit($urls, $writes ? 'writing' : 'reading');
            $this->board->reportReads($reader, $this->tally->total('reads'));
        }
    }

    /** @param list<string> $urls */
    public function visit(array $urls, string $page): void
    {
        $url = $urls[array_rand($urls)];
        $this->tally->add(Response::fetch("$url/?" . http_build_query(['page' => $page] + $this->setting))->json());
    }

    /** A page may reuse clocks, so it is held to the writes before it began, and to its own. */
    public function servePage(bool $writes): void
    {
        $floors = $this->board->floors();
        PHP_SAPI === 'cli' && \SelectCache\beginRequest();
        $door = $this->anyDoor();
        $length = self::PAGE_LENGTHS[array_rand(self::PAGE_LENGTHS)];
        for ($i = 0; $i < $length; $i++) {
            if ($writes && $i === $length / 2) {
                $floors[$this->write($door, self::PAGE_WRITER)][self::PAGE_WRITER]++;
            }
            $this->read($door, self::anyTable(), $floors);
        }
    }

    public function anyDoor(): Door
    {
        $name = Door::names()[array_rand(Door::names())];

        return $this->doors[$name] ??= Door::open($name, $this->setting['login']);
    }

    /** The last is seldom used, since no read of it is a hit for seconds after its writer is killed. */
    private static function anyTable(): int
    {
        return mt_rand(1, 25) === 1 ? Board::TABLES - 1 : mt_rand(0, Board::TABLES - 2);
    }

    /** Returns the table that it wrote. */
    private function write(Door $door, int $writer): int
    {
        $table = self::anyTable();
        $version = $this->board->floors()[$table][$writer] + 1;
        $inTransaction = mt_rand(0, 2) === 0;
        $inTransaction && $door->execute('BEGIN');
        $door->execute("UPDATE t$table SET v$writer = ? WHERE id = 1", [$version]);
        $inTransaction && $door->execute('COMMIT');
        $this->board->raiseFloor($table, $writer, $version);

        return $table;
    }

    /** Its tick must renew entries without hiding the other writers' ticks around it. */
    private function writeHarmlessly(Door $door, int $writer): void
    {
        $table = self::anyTable();
        $this->read($door, $table, $this->board->floors(), self::OWN_VARIANT + $writer);
        $door->execute(mt_rand(0, 2) > 0
            ? "UPDATE t$table SET v$writer = v$writer + 1 WHERE id = 2"
            : "UPDATE t$table SET v$writer = v$writer WHERE id = 1");
        $this->read($door, $table, $this->board->floors(), self::OWN_VARIANT + $writer, Tally::AFTER_ANOTHER_ROW);
    }

    /**
     * @param list<list<int>> $floors
     * @param ?int $variant of the query. By default a few are rare, so entries lie unread while clocks move on.
     */
    private function read(Door $door, int $table, array $floors, ?int $variant = null, ?string $check = null): void
    {
        $variant ??= mt_rand(1, 100) <= 98 ? 0 : mt_rand(1, 10);
        [$row] = $door->query("SELECT v0, v1, v2, v3 FROM t$table WHERE id = 1 AND v0 >= ?", [-$variant]);
        [$v0, $v1, $v2, $v3] = $floors[$table];
        $this->tally->count(
            $check ?? (PHP_SAPI === 'cli' ? 'CLI, ' : 'FPM, ') . $door->name,
            $row['v0'] < $v0 || $row['v1'] < $v1 || $row['v2'] < $v2 || $row['v3'] < $v3,
        );
    }
}
