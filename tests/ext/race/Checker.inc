<?php

declare(strict_types=1);

namespace Race;

use Harness\{CacheServer, Cleanup, PhpProcess, Programs, Relay, Schema, Scratch, Wait, WebServer};

/**
 * Races readers and writers, through every door, in the CLI and in FPM, while one cache server at a time fails.
 * All along, clocks vanish as if they were evicted.
 */
final class Checker
{
    /** Long enough that load alone does not add a second fault, which the promise does not cover. */
    private const TIMEOUT = 0.8;
    private const FIRST_BACK_OFF = 1.0;
    private const LATER_BACK_OFF = 2.0;

    public int $faults = 0;
    public int $databaseReads = 0;
    public int $writes = 0;

    private readonly Board $board;
    private readonly Schema $schema;
    /** @var list<CacheServer> the first two hold the clocks */
    private readonly array $servers;
    /** @var list<Relay> the writers' way to the clock servers */
    private readonly array $relays;
    /** One reader's way to the database. */
    private readonly Relay $detour;
    /** @var list<PhpProcess> */
    private array $racers = [];

    public function __construct()
    {
        $this->board = new Board(random_int(1, 1 << 30));
        Cleanup::add($this->board->remove(...));
        $this->servers = [CacheServer::start(), CacheServer::start(), CacheServer::start()];
        $this->relays = [new Relay($this->servers[0]->port), new Relay($this->servers[1]->port)];
        $sql = '';
        for ($table = 0; $table < Board::TABLES; $table++) {
            $sql .= "CREATE TABLE t$table (v0 INT, v1 INT, v2 INT); INSERT INTO t$table VALUES (0, 0, 0);";
        }
        $this->schema = Schema::create($sql);
        $this->detour = new Relay($this->schema->server->port);
    }

    /**
     * Goes on until there have been this many reads, and every kind of fault.
     *
     * @return array<string, array{reads: int, hits: int, stale: int}> by place and door
     */
    public function run(int $reads): array
    {
        $selects = $this->schema->server->counter('Com_select');
        $this->startRacers();
        $this->awaitWriters();
        $faults = [$this->cutOff(...), $this->pause(...), $this->killAndRestart(...)];
        for (; $this->faults < count($faults) || $this->board->reads() < $reads; $this->faults++) {
            $start = microtime(true);
            $faults[$this->faults % count($faults)](mt_rand(0, $this->faults < count($faults) ? 1 : 2));
            $failedTwice = microtime(true) - $start > self::FIRST_BACK_OFF;
            $this->letRace($failedTwice ? self::LATER_BACK_OFF : self::FIRST_BACK_OFF);
            $this->awaitWriters();
        }
        $this->board->stop();
        $tally = Racer::merge(...array_map(fn ($racer) => $racer->finish(), $this->racers));
        $this->databaseReads = $this->schema->server->counter('Com_select') - $selects;
        $this->writes = array_sum(array_merge(...$this->board->floors()));
        ksort($tally);

        return $tally;
    }

    private function startRacers(): void
    {
        $ini = [
            'error_log' => Scratch::file('log', ''),
            'selectcache.mysqlnd' => 'all',
            'selectcache.servers' => CacheServer::addresses($this->servers),
            'selectcache.timeout_ms' => (int) (1000 * self::TIMEOUT),
        ];
        $relayed = ['selectcache.clock_servers' => "{$this->relays[0]->address},{$this->relays[1]->address}"];
        $this->startRacer($ini + $relayed, 'keepWriting(0)');
        $this->startRacer($ini + $relayed, 'keepWriting(1)');
        $this->startRacer($ini, 'keepReading(0)');
        $this->startRacer($ini + ['selectcache.local_size' => 0], 'keepReading(1)');
        $this->detour->become(Relay::SLOW);
        $this->startRacer($ini, 'keepRereading()', $this->detour->divert($this->schema));
        if (Programs::fpm() !== null) {
            $web = WebServer::start(null, $ini + ['selectcache.clock_reuse_ms' => 50, 'display_errors' => 1], 2);
            $web->script('index.php', self::loader() . <<<'PHP'
                $racer = new Race\Racer((int) $_GET['board'], $_GET['login']);
                echo json_encode($racer->servePage((bool) $_GET['writes']));
                PHP);
            $this->startRacer($ini, "keepBrowsing(2, '$web->url')");
        }
    }

    /**
     * @param array<string, scalar> $ini
     * @param ?array{string, string, string} $login
     */
    private function startRacer(array $ini, string $call, ?array $login = null): void
    {
        $this->racers[] = $racer = PhpProcess::start($ini);
        $racer->begin(self::loader() . "return (new Race\\Racer(\$board, \$login))->$call", [
            'board' => $this->board->key,
            'login' => $login ?? $this->schema->login(),
        ]);
    }

    private static function loader(): string
    {
        return 'require ' . var_export(__DIR__ . '/race.inc', true) . ';';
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

    /** @param ?int $spared a server that cannot be asked to lose a clock */
    private function letRace(float $seconds, ?int $spared = null): void
    {
        for ($end = microtime(true) + $seconds; microtime(true) < $end; usleep(100_000)) {
            $table = mt_rand(0, Board::TABLES - 1);
            foreach (array_diff([0, 1], [$spared]) as $index) {
                $this->servers[$index]->command("md sc:clock:test.t$table");
            }
        }
    }

    /** Then every writer has paid the ticks that it owed, and the next fault is the only one. */
    private function awaitWriters(): void
    {
        $writesBy = fn (int $writer) => array_sum(array_column($this->board->floors(), $writer));
        $before = [$writesBy(0), $writesBy(1)];
        Wait::until(function () use ($writesBy, $before) {
            foreach ($this->racers as $racer) {
                $racer->isFinished() && $racer->finish(); // throws what ended it
            }

            return $writesBy(0) >= $before[0] + 2 && $writesBy(1) >= $before[1] + 2;
        }, 'the writers', 300);
    }
}
