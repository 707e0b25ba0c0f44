<?php

declare(strict_types=1);

namespace Race;

use Harness\{CacheServer, PhpProcess, Programs, Relay, Schema, Wait};

/** What goes wrong in a race. Unless it is calm, clocks also vanish all along, as if they were evicted. */
final class Faults
{
    /** Long enough that load alone does not add a second fault, which the promise does not cover. */
    public const TIMEOUT = 0.8;
    public const KINDS = 4;

    private const FIRST_BACK_OFF = 1.0;
    private const LATER_BACK_OFF = 2.0;
    /** Where nothing reads announcements, a killed writer's commit may go unseen for 6 s. */
    private const UNANNOUNCED_SECONDS = 7;
    private const DOOMED_TABLE = Board::TABLES - 1;

    /** @var list<Relay> the writers' way to the clock servers */
    private readonly array $relays;
    /** @var array<int, float> when each version of the killed writers must show */
    private array $deadlines = [];

    /**
     * @param list<CacheServer> $servers the first two hold the clocks
     * @param array<string, scalar> $ini
     */
    public function __construct(
        private readonly Course $course,
        private readonly Board $board,
        private readonly Schema $schema,
        private readonly array $servers,
        private readonly array $ini,
    ) {
        $this->relays = [new Relay($servers[0]->port), new Relay($servers[1]->port)];
    }

    public function relayedClockServers(): string
    {
        return implode(',', array_column($this->relays, 'address'));
    }

    /** Returns once the racers have had time to recover. */
    public function cause(int $round): void
    {
        $kinds = [$this->killWriter(...), $this->killAndRestart(...), $this->cutOff(...), $this->pause(...)];
        $start = microtime(true);
        $kinds[$this->course === Course::Calm ? 0 : $round % self::KINDS](mt_rand(0, $round < self::KINDS ? 1 : 2));
        $failedTwice = $round % self::KINDS > 0 && microtime(true) - $start > self::FIRST_BACK_OFF;
        $this->letRace($failedTwice ? self::LATER_BACK_OFF : self::FIRST_BACK_OFF);
        // A log cannot be made to forget one clock, so it forgets all, once the fault has had time to show.
        if ($this->course !== Course::Calm && !Programs::usesStockMemcached()) {
            $this->servers[mt_rand(0, 1)]->command('flush_all');
        }
    }

    /** Its statement waits for a row, outlives it, and commits with nobody left to tick. */
    private function killWriter(): void
    {
        [$table, $column] = ['t' . self::DOOMED_TABLE, 'v' . Racer::KILLED_WRITER];
        $sql = "UPDATE $table SET $column = $column + 1 WHERE id = 1";
        $isRunning = fn () => in_array($sql, array_column($this->schema->sql('SHOW FULL PROCESSLIST'), 'Info'), true);
        $writer = PhpProcess::start($this->ini);
        $writer->run('$db = new SelectCache\Database(...$login); $db->execute($sql)', [
            'login' => $this->schema->login(),
            'sql' => "UPDATE $table SET $column = $column + 1 WHERE id = 2",
        ]);
        $this->schema->sql('BEGIN');
        $this->schema->sql("SELECT id FROM $table WHERE id = 1 FOR UPDATE");
        $writer->begin('$db->execute($sql)', ['sql' => $sql]);
        Wait::until($isRunning, 'the doomed writer');
        $writer->kill();
        $this->schema->sql('COMMIT');
        Wait::until(fn () => !$isRunning(), 'its commit');
        $version = (int) $this->schema->sql("SELECT $column FROM $table WHERE id = 1")[0][$column];
        $isAnnounced = !Programs::usesStockMemcached();
        $this->deadlines[$version] ??= microtime(true) + ($isAnnounced ? 0 : self::UNANNOUNCED_SECONDS);
    }

    /** The server keeps its memory and its readers, and misses the writers' ticks. */
    private function cutOff(int $victim): void
    {
        $relay = $this->relays[$victim % count($this->relays)];
        $relay->become(Relay::HANGING_UP);
        $this->letRace(0.6);
        $relay->become(Relay::SOUND);
    }

    private function pause(int $victim): void
    {
        $this->servers[$victim]->pause();
        $this->letRace(self::TIMEOUT + 0.6, spared: $victim);
        $this->servers[$victim]->resume();
    }

    private function killAndRestart(int $victim): void
    {
        $this->servers[$victim]->kill();
        $this->letRace(mt_rand(0, 5) / 10, spared: $victim);
        $this->servers[$victim]->restart();
    }

    /** @param ?int $spared a server that cannot be asked to lose a token */
    private function letRace(float $seconds, ?int $spared = null): void
    {
        for ($end = microtime(true) + $seconds; microtime(true) < $end; usleep(100_000)) {
            foreach (array_filter($this->deadlines, fn ($time) => $time <= microtime(true)) as $version => $time) {
                $this->board->raiseFloor(self::DOOMED_TABLE, Racer::KILLED_WRITER, $version);
                unset($this->deadlines[$version]);
            }
            $table = mt_rand(0, Board::TABLES - 1);
            $losesTokens = $this->course !== Course::Calm && Programs::usesStockMemcached();
            foreach ($losesTokens ? array_diff([0, 1], [$spared]) : [] as $index) {
                $this->servers[$index]->command("md sc:clock:{$this->schema->name}.t$table");
            }
        }
    }
}
