<?php

declare(strict_types=1);

namespace Tests;

use Harness\{PhpProcess, Schema, Scratch, Wait};

/**
 * Three hosts under load. Each counts up in a table of its own, publishes each count once its write has returned, and
 * reads everyone's: a read is stale if it is below the count that was published before it began.
 */
final class Site
{
    private const HOSTS = [0, 1, 2];
    private const LOAD = <<<'PHP'
        $pdo = new PDO(...$login);
        $publish = function (string $name, mixed $value) use ($folder) {
            file_put_contents("$folder/$name.new", json_encode($value));
            rename("$folder/$name.new", "$folder/$name");
        };
        $tally = json_decode(file_get_contents("$folder/tally$host"), true);
        while (!@unlink("$folder/stop$host")) {
            for ($i = 0; $i < 30; $i++, $tally['reads']++) {
                $least = (int) file_get_contents("$folder/count" . $i % 3);
                $tally['stale'] += $pdo->query('SELECT n FROM counter' . $i % 3)->fetchColumn() < $least;
                $tally['hits'] += extension_loaded('selectcache') && SelectCache\lastQuery()->outcome->value === 'hit';
            }
            $pdo->exec("UPDATE counter$host SET n = " . ++$tally['writes']);
            $publish("count$host", $tally['writes']);
            $publish("tally$host", $tally);
            usleep(2000);
        }
        PHP;

    private readonly Schema $schema;
    private readonly string $folder;
    /** @var array<int, PhpProcess> */
    private array $hosts = [];
    private int $reported = 0;

    public function __construct(public readonly array $servers)
    {
        $this->folder = Scratch::folder();
        $tables = '';
        foreach (self::HOSTS as $host) {
            $tables .= "CREATE TABLE counter$host AS SELECT 0 AS n;";
            file_put_contents("$this->folder/count$host", '0');
            file_put_contents("$this->folder/tally$host", '{"reads": 0, "stale": 0, "hits": 0, "writes": 0}');
        }
        $this->schema = Schema::create($tables, 'site' . $servers[0]->port);
    }

    public function replaceEach(?array $ini, ?string $extension = null): void
    {
        array_map(fn (int $host) => $this->replace($host, $ini, $extension), self::HOSTS);
    }

    /** Reloads a host, without the extension if it has no settings, and lets the new mix run for a while. */
    public function replace(int $host, ?array $ini, ?string $extension = null): void
    {
        $this->end($host);
        $this->hosts[$host] = $ini === null
            ? PhpProcess::withoutExtension()
            : PhpProcess::start($ini + ['error_log' => '/dev/null'], extension: $extension);
        $variables = ['login' => $this->schema->login(), 'folder' => $this->folder, 'host' => $host];
        $this->hosts[$host]->begin(self::LOAD, $variables);
        $this->work();
    }

    /** Prints the reads since the last report, once it has seen whether there are hits now. */
    public function report(string $step, bool $hits): void
    {
        $this->work();
        $before = $this->sum('hits');
        $this->work();
        if ($hits) {
            Wait::until(fn () => $this->sum('hits') > $before + 100, 'hits');
        } elseif ($this->sum('hits') > $before) {
            echo "There are hits.\n";
        }
        $reads = $this->sum('reads');
        echo "$step: ", $reads - $this->reported, " reads, {$this->sum('stale')} stale\n";
        $this->reported = $reads;
    }

    public function findsStaleRead(): bool
    {
        return Wait::until(fn () => $this->sum('stale') > 0, 'a stale read');
    }

    public function stop(): void
    {
        array_map($this->end(...), self::HOSTS);
    }

    private function end(int $host): void
    {
        if (isset($this->hosts[$host])) {
            file_put_contents("$this->folder/stop$host", ''); // touch() would warn if the host were quick
            $this->hosts[$host]->finish();
            $this->hosts[$host]->stop();
            unset($this->hosts[$host]);
        }
    }

    /** Waits until each host has written ten times more. */
    private function work(): void
    {
        foreach (array_map($this->tally(...), self::HOSTS) as $host => $before) {
            $hasWorked = fn () => !isset($this->hosts[$host]) || $this->tally($host)['writes'] > $before['writes'] + 10;
            Wait::until($hasWorked, 'the load');
        }
    }

    private function tally(int $host): array
    {
        return json_decode(file_get_contents("$this->folder/tally$host"), true);
    }

    private function sum(string $name): int
    {
        return array_sum(array_column(array_map($this->tally(...), self::HOSTS), $name));
    }
}
