<?php

declare(strict_types=1);

namespace Bench;

use Harness\CacheServer;
use Harness\DatabaseServer;
use Harness\Follower;
use Harness\PhpProcess;
use Harness\Process;
use Harness\Schema;
use Harness\Wait;
use SelectCache\Database;
use SelectCache\Outcome;

use function SelectCache\lastQuery;

/**
 * Times how long a write that the extension never sees takes to reach a cached reader. The probe's event
 * queues behind all earlier ones in the binlog, so that delay is also how far the follower is behind.
 */
final class FollowerBenchmark
{
    private const WRITER = <<<'PHP'
        $pdo = new PDO(...$login);
        $pdo->exec("SET binlog_format = $format");
        for ($commits = 0, $end = hrtime(true) + $seconds * 1e9; hrtime(true) < $end; $commits++) {
            $pdo->exec("UPDATE {$tables[$commits % count($tables)]} SET n = n + 1 WHERE id = $id");
        }
        return $commits;
        PHP;

    private readonly Schema $schema;
    private readonly Follower $follower;
    private readonly Database $reader;
    private readonly PhpProcess $outsider;
    private int $value = 0;
    /** @var list<string> */
    private array $tenantTables = [];

    public function __construct()
    {
        $servers = CacheServer::cluster(2);
        $database = DatabaseServer::start(binlog: true, options: ['--innodb-flush-log-at-trx-commit=0']);
        $sql = 'CREATE TABLE probe (id INT, n INT); INSERT INTO probe VALUES (9, 0);
            CREATE TABLE digit (n INT); INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
            CREATE TABLE large (id INT AUTO_INCREMENT PRIMARY KEY, padding CHAR(60));';
        foreach (range(0, 7) as $table) {
            $sql .= "CREATE TABLE busy$table (id INT PRIMARY KEY, n INT);
                INSERT INTO busy$table SELECT n, 0 FROM digit;";
        }
        $this->schema = Schema::create($sql, server: $database);
        $this->follower = Follower::start($database, $servers);
        $this->follower->process->waitForOutput('following');
        $this->reader = $this->schema->database();
        $this->outsider = PhpProcess::withoutExtension();
        $this->outsider->run('$pdo = new PDO(...$login);', ['login' => $this->schema->login()]);
        $this->probe();
    }

    /** @return array<string, int|float> */
    public function underWriters(int $count, string $format, float $seconds): array
    {
        $tables = array_map(static fn (int $number): string => "busy$number", range(0, 7));

        return $this->measure($count, $format, $seconds, $tables, ['probe']);
    }

    /** Makes schemas of ten tables, which the follower has then never seen written. */
    public function addTenants(int $count): void
    {
        $this->runUnseen('SET sql_log_bin = 0');
        for ($tenant = 0; $tenant < $count; $tenant++) {
            $this->runUnseen("CREATE DATABASE tenant$tenant");
        }
        for ($number = 0; $number < 10 * $count; $number++) {
            $this->tenantTables[] = $table = 'tenant' . $number % $count . '.t' . intdiv($number, $count);
            $this->runUnseen("CREATE TABLE $table (id INT PRIMARY KEY, n INT) SELECT n AS id, 0 AS n FROM digit");
        }
        $this->runUnseen('SET sql_log_bin = 1');
    }

    /** @return array<string, int|float> */
    public function throughTenants(float $seconds): array
    {
        return $this->measure(1, 'ROW', $seconds, $this->tenantTables, $this->tenantTables);
    }

    /**
     * The DDL holds its lock throughout, and the tables have just been altered, so they must be loaded meanwhile.
     *
     * @return array<string, int|float>
     */
    public function throughSlowDdl(float $seconds): array
    {
        $this->runUnseen("DO GET_LOCK('gate', 0)");
        $slow = PhpProcess::withoutExtension();
        $slow->begin(
            '(new PDO(...$login))->exec("CREATE TABLE slow AS SELECT GET_LOCK(\'gate\', 600) AS n");',
            ['login' => $this->schema->login()],
        );
        $states = fn (): array => array_column($this->schema->sql('SHOW PROCESSLIST'), 'State');
        Wait::until(static fn (): bool => in_array('User lock', $states(), true), 'the DDL to wait');
        $this->runUnseen("ALTER TABLE probe COMMENT 'altered'; ALTER TABLE busy0 COMMENT 'altered'");
        $figures = $this->underWriters(1, 'ROW', $seconds);
        $this->runUnseen("DO RELEASE_LOCK('gate')");
        $slow->finish();

        return $figures;
    }

    /**
     * @param list<string> $tables for the writers, in turn
     * @param list<string> $probed each probe takes one of these at random
     * @return array<string, int|float>
     */
    private function measure(int $count, string $format, float $seconds, array $tables, array $probed): array
    {
        $writers = array_map(static fn (): PhpProcess => PhpProcess::withoutExtension(), array_fill(0, $count, null));
        $before = $this->counters();
        $login = $this->schema->login();
        foreach ($writers as $id => $writer) {
            $writer->begin(self::WRITER, compact('login', 'format', 'seconds', 'tables', 'id'));
        }
        $this->isBystanderHit();
        $lost = 0;
        for ($delays = [], $end = hrtime(true) + $seconds * 1e9; hrtime(true) < $end; usleep(random_int(0, 10_000))) {
            $delays[] = $this->probe($probed[array_rand($probed)]);
            $lost += $this->isBystanderHit() ? 0 : 1;
        }
        $commits = array_sum(array_map(static fn (PhpProcess $writer): int => $writer->finish(), $writers));
        $spent = $this->countersSince($before);
        sort($delays);

        return [
            'commits/s' => round(($commits + count($delays)) / $seconds),
            'probes' => count($delays),
            'p50 ms' => $delays[intdiv(count($delays), 2)],
            'p99 ms' => $delays[(int) (count($delays) * 0.99)],
            'max ms' => end($delays),
            'bystander misses' => $lost,
            "CPU / database's" => $spent['follower'] / max(1, $spent['database']),
            'peak RSS kB' => $this->peakMemory(),
        ];
    }

    /** @return array<string, int|float> */
    public function throughMillionRows(): array
    {
        $memory = $this->peakMemory();
        $before = $this->counters();
        $this->runUnseen("INSERT INTO large (padding) SELECT REPEAT('x', 60)
            FROM digit a, digit b, digit c, digit d, digit e, digit f");
        $delay = $this->probe();
        $spent = $this->countersSince($before);

        return [
            'next write seen after ms' => $delay,
            "CPU / database's" => $spent['follower'] / max(1, $spent['database']),
            'peak RSS kB before' => $memory,
            'after' => $this->peakMemory(),
        ];
    }

    /** How often the follower fell too far behind or lost the database. Skipping ahead would flatter its delays. */
    public function gaps(): int
    {
        return substr_count($this->follower->process->output(), 'trying again');
    }

    /** Nothing writes this table. Invalidating everything would flatter the delays too. */
    private function isBystanderHit(): bool
    {
        $this->reader->query('SELECT n FROM digit');

        return lastQuery()->outcome === Outcome::Hit;
    }

    /** Milliseconds from a write's return until a read that was a hit just before shows it. */
    private function probe(string $table = 'probe'): float
    {
        $read = fn (): int => $this->reader->query("SELECT n FROM $table WHERE id = 9")[0]['n'];
        Wait::until(static fn (): bool => $read() >= 0 && lastQuery()->outcome === Outcome::Hit, 'a hit');
        $this->value++;
        $written = $this->runUnseen("UPDATE $table SET n = $this->value WHERE id = 9");
        for (; $read() !== $this->value; usleep(200)) {
            if (hrtime(true) - $written > 30e9) {
                throw new \RuntimeException("A write stayed unseen for 30 s:\n{$this->follower->process->output()}");
            }
        }

        return (hrtime(true) - $written) / 1e6;
    }

    /** @return int the hrtime() at which it returned */
    private function runUnseen(string $sql): int
    {
        return $this->outsider->run('$pdo->exec($sql); return hrtime(true);', ['sql' => $sql]);
    }

    /** @return array{follower: int, database: int} */
    private function counters(): array
    {
        $cpuTime = static function (Process $process): int {
            $fields = explode(' ', strrchr(file_get_contents("/proc/$process->pid/stat"), ')'));

            return (int) $fields[12] + (int) $fields[13];
        };

        return [
            'follower' => $cpuTime($this->follower->process),
            'database' => $cpuTime($this->schema->server->process),
        ];
    }

    /**
     * @param array<string, int> $before
     * @return array<string, int>
     */
    private function countersSince(array $before): array
    {
        $counters = $this->counters();
        foreach ($before as $name => $count) {
            $counters[$name] -= $count;
        }

        return $counters;
    }

    private function peakMemory(): int
    {
        return Usage::mostKilobytes('VmHWM', $this->follower->process->pid);
    }
}
