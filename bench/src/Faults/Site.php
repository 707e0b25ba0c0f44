<?php

declare(strict_types=1);

namespace Bench\Faults;

use Bench\Load;
use Harness\CacheServer;
use Harness\Programs;
use Harness\Schema;
use Harness\Scratch;
use Harness\WebServer;

/** bench/faults on a PHP-FPM and three cache servers of one build, all new, so that no earlier fault lingers. */
final class Site
{
    /** Reads are of the first rows, steady writes of the next, and only the last is ever locked. */
    public const QUIET_ROWS = 200;
    public const FIRST_BUSY_ROW = 1001;
    public const BUSY_ROWS = 2500;
    public const LOCKED_ROW = 4000;
    public const READS_PER_PAGE = 10;

    public readonly WebServer $web;

    /** @var list<CacheServer> */
    public readonly array $clockServers;

    /** @var list<CacheServer> */
    private readonly array $servers;

    /** @var list<WebServer> */
    private array $hosts = [];

    private readonly string $pidFile;

    /**
     * @param ?string $build a folder with selectcache.so and selectcached, or null for no cache
     * @param bool $entriesApart whether the clock servers are to hold no entries
     * @param array<string, scalar> $ini
     */
    public function __construct(
        public readonly Schema $schema,
        private readonly ?string $build,
        int $workers,
        private readonly bool $entriesApart = false,
        private readonly array $ini = [],
    ) {
        $start = static fn (): CacheServer => CacheServer::start(program: "$build/selectcached");
        $this->servers = $build === null ? [] : [$start(), $start(), $start()];
        $this->clockServers = array_slice($this->servers, 0, 2);
        $this->pidFile = Scratch::file('pid', '');
        $this->web = $this->addHost($workers);
    }

    public static function fill(Schema $schema): void
    {
        $rows = array_map(static fn (int $id): string => "($id, 'Item $id', 0)", range(1, self::LOCKED_ROW));
        $schema->sql('CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(40), views INT)');
        $schema->sql('INSERT INTO item VALUES ' . implode(', ', $rows));
    }

    /** The path of a page that does $action with each of $count ids, or numbers of tables. */
    public static function path(string $action, int $from, int $count = 1): string
    {
        return "/$action?from=$from&count=$count";
    }

    /** Successive numbers go round the rows that nobody writes. */
    public static function quietRead(int $number): string
    {
        return self::path('read', 1 + $number * self::READS_PER_PAGE % self::QUIET_ROWS, self::READS_PER_PAGE);
    }

    public static function busyWrite(int $number): string
    {
        return self::path('write', self::FIRST_BUSY_ROW + $number % self::BUSY_ROWS);
    }

    /** Another PHP-FPM on the same servers. */
    public function addHost(int $workers): WebServer
    {
        $ini = $this->ini + [
            'selectcache.servers' => CacheServer::addresses(array_slice($this->servers, $this->entriesApart ? 2 : 0)),
            'selectcache.clock_servers' => CacheServer::addresses($this->clockServers),
            'selectcache.mysqlnd' => 'all',
        ];
        $environment = array_combine(
            ['BENCH_DSN', 'BENCH_USER', 'BENCH_PASSWORD', 'BENCH_PID_FILE'],
            [...$this->schema->login(), $this->pidFile],
        );
        $extension = $this->build === null ? false : "$this->build/selectcache.so";
        $root = Programs::root() . '/bench/faults';

        return $this->hosts[] = WebServer::start($root, $ini, $workers, $environment, extension: $extension);
    }

    /** @return array{ms: float, computed: bool} */
    public function visit(string $path): array
    {
        return Load::fetch($this->web->url . $path)->json();
    }

    /** Has every worker read every quiet row, most likely. */
    public function warm(): void
    {
        foreach (range(1, 4 * count($this->web->fpm->workerPids())) as $ignored) {
            $this->visit(self::path('read', 1, self::QUIET_ROWS));
        }
    }

    /** The worker that ran the latest write-and-tell. */
    public function writerPid(): int
    {
        $pid = (int) file_get_contents($this->pidFile);

        return in_array($pid, $this->web->fpm->workerPids(), true)
            ? $pid
            : throw new \RuntimeException('The writer is none of the workers');
    }

    /** By the database's own count, which includes what the extension asks for itself. */
    public function selects(): int
    {
        return $this->schema->server->rawCounter('Com_select');
    }

    public function stop(): void
    {
        foreach ([...$this->hosts, ...array_column($this->hosts, 'fpm'), ...$this->servers] as $service) {
            $service->process->stop();
        }
    }
}
