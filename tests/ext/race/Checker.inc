<?php

declare(strict_types=1);

namespace Race;

use Harness\{CacheServer, Cleanup, PhpProcess, Programs, Relay, Schema, Scratch, Wait, WebServer};

/** Races readers and writers, through every door, in the CLI and in FPM, while one thing at a time fails. */
final class Checker
{
    public int $faultCount = 0;
    public int $databaseReads = 0;
    public int $writes = 0;

    private readonly Board $board;
    private readonly Schema $schema;
    private readonly Faults $faults;
    /** Some racers' way to the database. */
    private readonly Relay $detour;
    /** @var array<string, scalar> */
    private readonly array $ini;
    private readonly string $folder;
    /** @var list<PhpProcess> */
    private array $racers = [];
    /** @var list<WebServer> */
    private array $hosts = [];

    public function __construct(private readonly Course $course)
    {
        $this->board = new Board(random_int(1, 1 << 30));
        Cleanup::add($this->board->remove(...));
        $this->folder = dirname(Scratch::file('lock', ''));
        $servers = array_map(fn () => CacheServer::start(), range(1, 3));
        $this->schema = Schema::create(Racer::schema() . Errands::schema(), $course->value);
        $this->detour = new Relay($this->schema->server->port);
        $this->ini = [
            'error_log' => Scratch::file('log', ''),
            'selectcache.mysqlnd' => 'all',
            'selectcache.servers' => CacheServer::addresses($servers),
            'selectcache.timeout_ms' => (int) (1000 * Faults::TIMEOUT),
        ];
        $this->faults = new Faults($course, $this->board, $this->schema, $servers, $this->ini);
    }

    /** Goes on until there have been this many reads, and `$rounds` of the course's faults. */
    public function run(int $reads, int $rounds): Tally
    {
        $selects = $this->schema->server->counter('Com_select');
        $this->startRacers();
        $this->awaitWriters();
        for (; $this->faultCount < $rounds || $this->board->reads() < $reads; $this->faultCount++) {
            $this->faults->cause($this->faultCount);
            $this->awaitWriters();
        }
        $this->board->stop();
        $tally = new Tally();
        foreach ($this->racers as $racer) {
            $tally->add($racer->finish());
            $racer->stop();
        }
        array_walk($this->hosts, fn (WebServer $host) => $host->stop());
        $this->databaseReads = $this->schema->server->counter('Com_select') - $selects;
        $this->writes = array_sum(array_merge(...$this->board->floors()));

        return $tally;
    }

    private function startRacers(): void
    {
        $relayed = ['selectcache.clock_servers' => $this->faults->relayedClockServers()];
        $this->start('$racer->keepWriting(0)', $relayed);
        $this->start('$racer->keepWriting(1)', $relayed);
        $this->start('$racer->keepReading(0)');
        $this->start('$racer->keepReading(1)', ['selectcache.local_size' => 0, 'selectcache.shared_size' => 0]);
        $this->detour->become(Relay::SLOW);
        $this->start('$racer->keepRereading()', isFar: true);
        $this->start('$errands->keepCreating()');
        $this->start('$errands->keepCreating()', isFar: true);
        $this->start('$errands->keepWritingTwins()');
        if (Programs::fpm() === null) {
            $this->start('$racer->keepBrowsing(2)');

            return;
        }
        $this->hosts = [$this->startHost(), $this->startHost()];
        $urls = var_export(array_column($this->hosts, 'url'), true);
        $this->start("\$racer->keepBrowsing(2, $urls)");
        $this->start("\$racer->keepBrowsing(3, $urls, mayWrite: false)");
        $this->start("\$errands->keepVisiting($urls)");
    }

    private function startHost(): WebServer
    {
        $host = WebServer::start(null, $this->ini + ['display_errors' => 1], 3);
        $host->script('index.php', self::prologue('$_GET') . <<<'PHP'
            match ($_GET['page']) {
                'counting' => $errands->countAfterReading(),
                'twins' => $errands->readTwins(),
                default => $racer->servePage($_GET['page'] === 'writing'),
            };
            echo json_encode($racer->tally->rows);
            PHP);

        return $host;
    }

    /** @param array<string, scalar> $ini */
    private function start(string $call, array $ini = [], bool $isFar = false): void
    {
        $this->racers[] = $racer = PhpProcess::start($ini + $this->ini);
        $racer->begin(self::prologue('$setting') . "$call; return \$racer->tally->rows", ['setting' => [
            'board' => $this->board->key,
            'login' => $isFar ? $this->detour->divert($this->schema) : $this->schema->login(),
            'folder' => $this->folder,
            'keepsLog' => !Programs::usesStockMemcached(),
        ]]);
    }

    private static function prologue(string $setting): string
    {
        return 'require ' . var_export(__DIR__ . '/race.inc', true) . ';'
            . "\$racer = new Race\\Racer($setting); \$errands = new Race\\Errands(\$racer);";
    }

    /** Then every writer has paid the ticks that it owed, and the next fault is the only one. */
    private function awaitWriters(): void
    {
        $progress = fn () => [
            array_sum(array_column($this->board->floors(), 0)),
            array_sum(array_column($this->board->floors(), 1)),
            intdiv($this->board->counter(), 2),
        ];
        $before = $progress();
        Wait::until(function () use ($progress, $before) {
            foreach ($this->racers as $racer) {
                $racer->isFinished() && $racer->finish(); // throws what ended it
            }

            return min(array_map(fn ($now, $then) => $now - $then, $progress(), $before)) >= 2;
        }, 'the writers', 300);
    }
}
