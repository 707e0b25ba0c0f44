<?php

namespace Differential;

use Harness\{DatabaseServer, PhpProcess};
use Random\Engine\Xoshiro256StarStar;
use Random\Randomizer;

require __DIR__ . '/../../../harness/autoload.php';
require __DIR__ . '/Statements.inc';
require __DIR__ . '/Definitions.inc';
require __DIR__ . '/Client.inc';
require __DIR__ . '/Comparison.inc';
require __DIR__ . '/Episodes.inc';

/**
 * The differential test: from a seed it builds random schemas, then makes random changes from four connections in
 * two processes, and compares cached reads with direct ones after each. Steps run one at a time, and only one
 * connection holds locks at a time, so nothing ever waits.
 *
 * SELECTCACHE_DIFFERENTIAL=FIRST-LAST runs those seeds, each for longer.
 */
final class Scenario
{
    private const LEAST_HIT_SHARE = 0.2;
    private const LEAST_SUCCESS_SHARE = 0.5;

    private Statements $sql;
    private Definitions $definitions;
    private Comparison $comparison;
    private Episodes $episodes;
    /** @var list<Client> */
    private array $readers = [];
    /** @var list<Client> the first may run DDL */
    private array $writers;
    /** @var list<PhpProcess> */
    private array $processes;
    /** @var list<string> what a failure prints */
    private array $history = [];
    private int $changes = 0;
    private int $successes = 0;

    /**
     * @param list<string> $doors each connection uses one of them
     * @param bool $outside whether writes and DDL come from a PHP without the extension, for a follower to see
     */
    public static function run(DatabaseServer $server, array $doors, int $seed, bool $outside = false): string
    {
        $range = getenv('SELECTCACHE_DIFFERENTIAL');
        $bounds = array_map(intval(...), explode('-', $range ?: (string) $seed));
        $totals = [0, 0, 0, 0];
        foreach (range($bounds[0], end($bounds)) as $seed) {
            $scenario = new self($server, $outside);
            try {
                $counts = $scenario->play($doors, $seed, $range ? 300 : 60);
            } catch (\Exception $failure) {
                // Its connections may still hold locks, so no other scenario can follow.
                exit(implode("\n", ["seed $seed failed after:", ...$scenario->history, $failure->getMessage()]));
            }
            $totals = array_map(fn ($total, $count) => $total + $count, $totals, $counts);
        }
        [$reads, $hits, $changes, $successes] = $totals;
        $figures = "$hits hits in $reads reads, $successes of $changes changes succeeded";
        $enough = $hits >= $reads * self::LEAST_HIT_SHARE && $successes >= $changes * self::LEAST_SUCCESS_SHARE;

        return ($enough ? 'no difference' : 'too few hits or changes') . ": $figures";
    }

    private function __construct(private readonly DatabaseServer $server, private readonly bool $outside)
    {
    }

    private function play(array $doors, int $seed, int $steps): array
    {
        $this->sql = new Statements(new Randomizer(new Xoshiro256StarStar($seed)));
        $this->definitions = new Definitions($this->sql);
        $this->setUp($doors, $seed);
        for ($step = 0; $step < $steps; $step++) {
            $this->sql->pick([
                ...array_fill(0, 12, fn () => $this->write($this->sql->pick($this->writers))),
                ...array_fill(0, 3, $this->changeSession(...)),
                ...array_fill(0, 2, $this->transaction(...)),
                ...array_fill(0, 2, $this->define(...)),
                ...array_fill(0, $this->outside ? 0 : 3, $this->episode(...)),
                $this->snapshot(...),
                $this->lockedWrite(...),
            ])();
        }
        array_map(fn ($process) => $process->stop(), $this->processes);

        return [$this->comparison->reads, $this->comparison->hits, $this->changes, $this->successes];
    }

    private function setUp(array $doors, int $seed): void
    {
        $this->server->sql('DROP USER IF EXISTS app, narrow; SET foreign_key_checks = 0; DROP DATABASE IF EXISTS a;
            DROP DATABASE IF EXISTS b; CREATE DATABASE a; CREATE DATABASE b; SET foreign_key_checks = 1');
        \SelectCache\invalidateAll();
        $this->processes = [PhpProcess::start(), PhpProcess::start(), PhpProcess::withoutExtension()];
        $admin = [$this->server->dsn('a'), $this->server->user, $this->server->password];
        $stranger = new Client('outside', $this->processes[2], 'PDO emulated', $admin);
        $this->history = $this->definitions->initial();
        array_map($stranger->run(...), $this->history);

        foreach ([null, 'app', 'app', 'narrow'] as $index => $user) {
            $login = $user === null ? $admin : [$admin[0], $user, Definitions::PASSWORD];
            $door = $doors[($seed + $index) % count($doors)];
            $this->readers[] = new Client("$index $login[1] by $door", $this->processes[$index % 2], $door, $login);
        }
        // What `narrow` writes invalidates everything, so it writes seldom.
        $this->writers = $this->outside ? [$stranger] : [...array_slice($this->readers, 0, 3), ...$this->readers];
        $this->comparison = new Comparison($this->server, $this->sql, $this->readers, $this->outside ? 4.0 : 0.0);
        $this->comparison->check();
        $this->processes[] = $process = PhpProcess::start(['selectcache.transactions' => 1]);
        $this->episodes = new Episodes($this->sql, $this->comparison, $process, $stranger, $this->change(...));
    }

    /** Not as `narrow`, which may have lost the right to read what the witness does. */
    private function episode(): void
    {
        $this->episodes->play($this->sql->pick(array_slice($this->writers, 0, 3)));
    }

    private function change(Client $client, string $sql, array $parameters = [], bool $checks = true): void
    {
        $answer = $client->run($sql, $parameters);
        $ending = is_int($answer) ? " -- error $answer" : '';
        $this->history[] = "$client->name: $sql " . ($parameters ? json_encode($parameters) : '') . $ending;
        $this->changes++;
        $this->successes += (int) is_array($answer);
        if ($checks) {
            $this->comparison->check();
        }
    }

    private function write(Client $client): void
    {
        $special = $this->server->isMariaDb() ? Statements::MARIADB_WRITES : Statements::MYSQL_WRITES;
        $this->change($client, ...$this->sql->from($this->sql->chance(8) ? $special : Statements::WRITES));
    }

    /** A connection starts anew now and then, or it would soon share its settings, and so its entries, with none. */
    private function changeSession(): void
    {
        $client = $this->sql->pick($this->readers);
        if ($this->outside && $this->sql->chance(30)) {
            $this->change($this->writers[0], $this->sql->text('{SET binlog_format = {ROW|MIXED|STATEMENT}|USE {a|b}}'));
        } elseif ($this->sql->chance(35)) {
            $this->reconnect($client);
        } else {
            $this->comparison->compare($client, Statements::SENSITIVE_READ, []);
            $this->change($client, ...$this->sql->from(Statements::SESSION_CHANGES));
            $this->comparison->compare($client, Statements::SENSITIVE_READ, []);
        }
    }

    private function reconnect(Client $client): void
    {
        $this->history[] = "$client->name reconnects";
        $client->reconnect();
        $this->comparison->check();
    }

    private function define(): void
    {
        foreach ($this->definitions->change() as $statement) {
            $this->change($this->writers[0], $statement);
        }
    }

    private function transaction(): void
    {
        $client = $this->sql->pick($this->writers);
        [$opening, $middles, $closing] = $this->sql->pick([
            ['{BEGIN|START TRANSACTION}', ['SAVEPOINT s', 'ROLLBACK TO s'], ['{COMMIT|COMMIT|ROLLBACK}']],
            ['BEGIN', ['BEGIN', 'COMMIT AND CHAIN', 'DROP TABLE missing', 'ANALYZE TABLE t1'], ['ROLLBACK']],
            ['SET autocommit = 0', ['COMMIT', 'ROLLBACK'], ['SET autocommit = 1']],
            ["XA START 'x'", ['DO 1'], ["XA END 'x'", "XA PREPARE 'x'", "XA {COMMIT|ROLLBACK} 'x'"]],
        ]);
        $this->change($client, $this->sql->text($opening));
        do {
            $this->write($client);
            if ($this->sql->chance(40)) {
                $this->change($client, $this->sql->pick($middles));
            }
        } while ($this->sql->chance(50));
        foreach ($closing as $statement) {
            $this->change($client, $this->sql->text($statement));
        }
    }

    /** One connection keeps reading an old snapshot while another writes. */
    private function snapshot(): void
    {
        $reader = $this->sql->pick(array_slice($this->readers, 1));
        $this->change($reader, 'START TRANSACTION WITH CONSISTENT SNAPSHOT');
        $this->write($this->writers[0]);
        $this->write($this->writers[0]);
        $this->change($reader, 'COMMIT');
    }

    private function lockedWrite(): void
    {
        $client = $this->sql->pick($this->writers);
        $table = $this->sql->text('<table>');
        $this->change($client, "LOCK TABLES $table WRITE", checks: false);
        $this->change($client, $this->sql->text("UPDATE $table SET v = <new>"), checks: false);
        $this->change($client, 'UNLOCK TABLES');
    }
}
