<?php

declare(strict_types=1);

namespace Race;

/** Code that is right without a cache only because of what one read tells it about the next. */
final class Errands
{
    /** Longer than the default, so that load does not end a page's reuse before its check. */
    private const REUSE_MILLISECONDS = 1000;
    private const CREATION_SECONDS = 0.25;

    private readonly Board $board;
    private readonly Tally $tally;

    public function __construct(private readonly Racer $racer)
    {
        [$this->board, $this->tally] = [$racer->board, $racer->tally];
    }

    public static function schema(): string
    {
        $sql = 'CREATE TABLE made (id BIGINT PRIMARY KEY);';
        foreach (['counter', 'head', ...array_map(fn ($twin) => "twin$twin", range(0, Board::TWINS - 1))] as $table) {
            $sql .= "CREATE TABLE $table (id INT PRIMARY KEY, n INT) SELECT 1 AS id, 0 AS n;";
        }

        return $sql;
    }

    /** @param list<string> $urls */
    public function keepVisiting(array $urls): void
    {
        for ($visit = 0; !$this->board->isStopped(); $visit++) {
            usleep(50_000);
            $this->racer->visit($urls, $visit % 3 === 0 ? 'counting' : 'twins');
        }
    }

    /** Each version goes to `head` and to the next twin in one commit. Its read stores the twin for the pages. */
    public function keepWritingTwins(): void
    {
        for ($version = 1; !$this->board->isStopped(); $version++) {
            usleep(mt_rand(10_000, 60_000));
            $twin = 'twin' . $version % Board::TWINS;
            $door = $this->racer->anyDoor();
            $door->execute('BEGIN');
            $door->execute('UPDATE head SET n = ? WHERE id = 1', [$version]);
            $door->execute("UPDATE $twin SET n = ? WHERE id = 1", [$version]);
            $door->execute('COMMIT');
            $this->board->noteTwinWrite($version);
            $this->valueOf($twin);
            touch($this->signOf($version));
            $this->count();
        }
    }

    /** Once the page has seen a version in a twin, `head` must have it too. */
    public function readTwins(): void
    {
        $before = $this->dawdleAfterReading('head', untilStored: mt_rand(0, 1) === 1);
        $time = hrtime(true);
        $version = $this->valueOf('twin' . ($before + 1) % Board::TWINS);
        if ($version > $before) {
            $isOlder = $this->valueOf('head') < $version;
            $mustKnow = $this->racer->setting['keepsLog'] || $this->board->hadTwinWriteReturned($version, $time);
            $this->tally->count(Tally::AFTER_A_NEWER_TABLE, $isOlder && $mustKnow);
        }
    }

    public function countAfterReading(): void
    {
        $this->dawdleAfterReading('counter', untilStored: false);
        $this->count();
    }

    /** Two racers want the same new row at once. The loser's insert changes nothing, and its read must find the row. */
    public function keepCreating(): void
    {
        while (!$this->board->isStopped()) {
            $id = (int) (microtime(true) / self::CREATION_SECONDS) + 1;
            $door = $this->racer->anyDoor();
            $find = fn () => $door->query('SELECT id FROM made WHERE id = ?', [$id]) !== [];
            $find();
            usleep(max(0, (int) (1e6 * ($id * self::CREATION_SECONDS - microtime(true)))) + mt_rand(0, 20_000));
            $door->execute('INSERT IGNORE INTO made VALUES (?)', [$id]);
            $this->tally->count(Tally::AFTER_GET_OR_CREATE, !$find());
        }
    }

    private function count(): void
    {
        $lock = fopen("{$this->racer->setting['folder']}/lock", 'r');
        flock($lock, LOCK_EX);
        $count = $this->valueOf('counter');
        $this->tally->count(Tally::AFTER_A_LOCK, $count < $this->board->counter());
        $this->racer->anyDoor()->execute('UPDATE counter SET n = ? WHERE id = 1', [$count + 1]);
        $this->board->setCounter($count + 1);
    }

    /** Through one door, because doors do not share entries. */
    private function valueOf(string $table): int
    {
        static $database = null;
        $database ??= new \SelectCache\Database(...$this->racer->setting['login']);

        return $database->query("SELECT n FROM $table WHERE id = 1")[0]['n'];
    }

    /** Named as PHP source, which a page can look for and still reuse its clocks. */
    private function signOf(int $version): string
    {
        return "{$this->racer->setting['folder']}/stored$version.php";
    }

    /** Waits some time, or for the next twin. It does not sleep, after which the clocks would be read again. */
    private function dawdleAfterReading(string $table, bool $untilStored): int
    {
        ini_set('selectcache.clock_reuse_ms', (string) self::REUSE_MILLISECONDS);
        $this->valueOf($table);
        $value = $this->valueOf($table);
        $end = microtime(true) + ($untilStored ? 0.3 : mt_rand(0, 40) / 1000);
        while (microtime(true) < $end && !($untilStored && file_exists($this->signOf($value + 1)))) {
            continue;
        }

        return $value;
    }
}
