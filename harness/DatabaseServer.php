<?php

declare(strict_types=1);

namespace Harness;

/**
 * A private MariaDB, or a MySQL under `./run test --mysql`. It reads no system configuration, and
 * has one account that may do everything.
 */
final class DatabaseServer extends Service
{
    public readonly string $user;
    public readonly string $password;
    public readonly string $socket;
    /** The certificate that signed the server's, if it was started with TLS. */
    public readonly string $caFile;

    private static ?self $shared = null;
    private ?PhpProcess $client = null;

    /** @param list<string> $options */
    private function __construct(
        public readonly int $port,
        public readonly string $folder,
        private readonly array $options = [],
    ) {
        if (!getenv('SELECTCACHE_ADMIN_PASSWORD')) {
            putenv('SELECTCACHE_ADMIN_PASSWORD=' . bin2hex(random_bytes(12)));
        }
        $this->user = 'admin';
        $this->password = getenv('SELECTCACHE_ADMIN_PASSWORD');
        $this->socket = "$folder/socket";
        $this->caFile = "$folder/ca.pem";
    }

    /** @param list<string> $options for mysqld; they come last, so they override the harness's */
    public static function start(bool $binlog = false, bool $tls = false, array $options = []): self
    {
        $folder = Scratch::folder();
        DatabaseFiles::copyEmptyData("$folder/data");
        $features = $binlog ? ['--log-bin=binlog', '--binlog-format=ROW', '--sync-binlog=0'] : ['--skip-log-bin'];
        if ($tls) {
            DatabaseFiles::writeCertificates($folder);
            $features[] = "--ssl-ca=$folder/ca.pem";
            $features[] = "--ssl-cert=$folder/server.pem";
            $features[] = "--ssl-key=$folder/server.key";
        } elseif (DatabaseFiles::isMariaDb()) {
            // Since 11.4 it would spend a second on a key of its own at every start.
            $features[] = '--skip-ssl';
        }
        $server = new self(Scratch::port(), $folder, [...$features, ...$options]);
        $server->launch();

        return $server;
    }

    /**
     * The suite's database. It is this test's alone while the test runs, so its counters are exact, and
     * it holds no schema or account of an earlier test. Use start() for one to stop or reconfigure.
     */
    public static function shared(): self
    {
        return self::$shared ??= DatabasePool::borrow() ?? self::start();
    }

    /** A server that another process started. */
    public static function at(int $port, string $folder): self
    {
        return new self($port, $folder);
    }

    public function isMariaDb(): bool
    {
        return DatabaseFiles::isMariaDb();
    }

    public function dsn(?string $schema = null): string
    {
        $dbname = $schema === null ? '' : "dbname=$schema;";

        return "mysql:host=127.0.0.1;port=$this->port;{$dbname}charset=utf8mb4";
    }

    /**
     * Runs one or more statements behind the cache's back, in a process without the extension, and
     * returns the rows of the last that has any. All calls share one connection.
     *
     * @param list<scalar|null> $parameters
     * @return list<array<string, mixed>>
     */
    public function sql(string $sql, array $parameters = []): array
    {
        $this->client ??= PhpProcess::withoutExtension();

        return $this->client->run(<<<'PHP'
            $statement = ($pdo ??= new PDO(...$login))->prepare($sql);
            $statement->execute($parameters);
            $rows = [];
            do {
                $rows = $statement->columnCount() > 0 ? $statement->fetchAll(PDO::FETCH_ASSOC) : $rows;
            } while ($statement->nextRowset());
            return $rows;
            PHP, ['login' => [$this->dsn(), $this->user, $this->password], 'sql' => $sql, 'parameters' => $parameters]);
    }

    /**
     * One of SHOW GLOBAL STATUS, such as Com_select, Com_stmt_prepare or Connections. The first leaves out the
     * extension's question of which server this is, which comes by the clock and not with any one read.
     */
    public function counter(string $name): int
    {
        return $this->rawCounter($name) - ($name === 'Com_select' ? $this->uuidCalls() : 0);
    }

    /** With that question, as a benchmark must count. */
    public function rawCounter(string $name): int
    {
        $rows = $this->sql('SHOW GLOBAL STATUS LIKE ?', [$name]);

        return (int) ($rows[0]['Value'] ?? throw new \RuntimeException("The database has no counter $name"));
    }

    /** How often the extension asks which server this is while $work runs. */
    public function questionsDuring(callable $work): int
    {
        $before = $this->uuidCalls();
        $work();

        return $this->uuidCalls() - $before - 1;
    }

    /** The connections that $work opens, less one for each such question, for which Database connects too. */
    public function connectionsDuring(callable $work): int
    {
        $questions = $this->questionsDuring(function () use ($work, &$connections): void {
            $connections = $this->countDuring($work, 'Connections');
        });

        return max(0, $connections - $questions);
    }

    /** How far a counter moves while $work runs. No SELECT at all proves a hit. */
    public function countDuring(callable $work, string $counter = 'Com_select'): int
    {
        $before = $this->counter($counter);
        $work();

        return $this->counter($counter) - $before;
    }

    /**
     * What the server's general log shows other connections to send while $work runs, but for that question.
     *
     * @return list<string> such as "Query SELECT 1", "Prepare SELECT ?" and "Connect admin@..."
     */
    public function commandsDuring(callable $work): array
    {
        $this->sql("TRUNCATE mysql.general_log; SET GLOBAL log_output = 'TABLE', GLOBAL general_log = 1");
        try {
            $work();
        } finally {
            $this->sql('SET GLOBAL general_log = 0');
        }
        $rows = $this->sql(<<<'SQL'
            SELECT command_type, argument FROM mysql.general_log
            WHERE thread_id <> CONNECTION_ID() AND argument NOT LIKE '%UUID_SHORT() >> 24%'
            SQL);

        return array_map(static fn (array $row) => trim(implode(' ', $row)), $rows);
    }

    /** Starts a server that replays this one's binlog from its beginning. */
    public function startReplica(): self
    {
        $replica = self::start(options: ['--relay-log=relay']);
        $source = "MASTER_HOST = '127.0.0.1', MASTER_PORT = $this->port, MASTER_USER = ?, MASTER_PASSWORD = ?";
        $change = $this->isMariaDb()
            ? "CHANGE MASTER TO $source, MASTER_SSL = 0"
            : 'CHANGE REPLICATION SOURCE TO GET_SOURCE_PUBLIC_KEY = 1, ' . str_replace('MASTER', 'SOURCE', $source);
        $replica->sql("$change; START REPLICA", [$this->user, $this->password]);

        return $replica;
    }

    /** Returns once this replica has applied all that the primary has committed. */
    public function catchUpWith(self $primary): void
    {
        [$end] = $primary->sql($this->isMariaDb() ? 'SHOW MASTER STATUS' : 'SHOW BINARY LOG STATUS');
        [$wait] = $this->sql('SELECT MASTER_POS_WAIT(?, ?, 60) AS events', [$end['File'], $end['Position']]);
        if (($wait['events'] ?? -1) < 0) {
            throw new \RuntimeException('The replica does not catch up');
        }
    }

    /** The question has one call of UUID_SHORT(), and so has this SELECT. */
    private function uuidCalls(): int
    {
        return (int) $this->sql('SELECT UUID_SHORT() & 0xffffff AS calls')[0]['calls'];
    }

    protected function launch(): void
    {
        $this->client?->kill();
        $this->client = null;
        file_put_contents("$this->folder/init.sql", <<<SQL
            SET sql_log_bin = 0;
            CREATE USER IF NOT EXISTS $this->user IDENTIFIED BY '$this->password';
            GRANT ALL ON *.* TO $this->user WITH GRANT OPTION;
            SQL);
        $this->process = new Process([
            Programs::mysqld(), '--no-defaults', ...DatabaseFiles::smallFootprint(),
            "--datadir=$this->folder/data", "--tmpdir=$this->folder", "--init-file=$this->folder/init.sql",
            "--socket=$this->socket", '--bind-address=127.0.0.1', "--port=$this->port", "--server-id=$this->port",
            '--skip-name-resolve', '--loose-mysqlx=OFF', '--character-set-server=utf8mb4',
            '--innodb-flush-log-at-trx-commit=2', '--loose-debug-no-sync', ...$this->options,
        ], Time::UNMOVED);
        $this->process->waitForOutput("port: $this->port ");
    }
}
