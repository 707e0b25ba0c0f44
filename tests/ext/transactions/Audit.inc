<?php

declare(strict_types=1);

namespace Tests;

use Harness\{CacheServer, PhpProcess, Relay, Schema, Scratch, Wait};

require __DIR__ . '/../../../harness/autoload.php';
require __DIR__ . '/Bank.inc';

/** Two tellers and three auditors work on the Bank at once, while one clock server at a time fails. */
final class Audit
{
    /** Long enough that load alone does not add a second fault, which the promise does not cover. */
    private const TIMEOUT = 0.8;
    /** Should it do so all the same, hits come back after a minute. */
    private const PATIENCE = 90;

    private readonly string $folder;
    private readonly Schema $schema;
    /** @var list<CacheServer> */
    private readonly array $servers;
    /** @var list<Relay> the tellers' way to the clock servers */
    private readonly array $relays;
    /** @var list<PhpProcess> */
    private array $workers = [];

    public function __construct()
    {
        $this->folder = Scratch::folder();
        $this->schema = Schema::create(Bank::tables());
        $this->servers = [CacheServer::start(), CacheServer::start()];
        $this->relays = array_map(static fn (CacheServer $server) => new Relay($server->port), $this->servers);

        $relayed = ['selectcache.clock_servers' => implode(',', array_column($this->relays, 'address'))];
        $this->hire('keepAuditing("$folder/hits")');
        $this->hire('keepAuditing("$folder/hits")', ['selectcache.local_size' => 0, 'selectcache.shared_size' => 0]);
        $this->hire('keepAuditing("$folder/hits")', ['selectcache.clock_reuse_ms' => 50]);
        $this->hire('keepTransferring(0, "$folder/teller0")', $relayed);
        $this->hire('keepTransferring(1, "$folder/teller1")', $relayed);
    }

    /**
     * Goes on until there have been this many audits, and every kind of fault.
     *
     * @param ?\Closure(array<string, int>): mixed $report is given the counts so far after each fault
     * @return array<string, int> audits, wrong totals, reads, hits, transfers and faults
     */
    public function run(int $audits, ?\Closure $report = null): array
    {
        $kinds = [$this->cutOff(...), $this->pause(...), $this->killAndRestart(...)];
        $sums = ['audits' => 0, 'wrong' => 0, 'reads' => 0, 'hits' => 0];
        $hits = max(500, intdiv($audits, 50));
        for ($faults = 0; $faults < count($kinds) || $sums['audits'] < $audits; $faults++) {
            foreach ($this->playRound("round$faults", $kinds[$faults % count($kinds)], $hits) as $counts) {
                foreach ($counts ?? [] as $name => $count) {
                    $sums[$name] += $count;
                }
            }
            $report?->__invoke($sums);
        }

        return $sums + ['transfers' => $this->progress('teller0') + $this->progress('teller1'), 'faults' => $faults];
    }

    /**
     * A fault keeps transactions away from the cache for a minute. So each gets a new namespace, and comes once that
     * has given the auditors so many hits.
     *
     * @return list<?array<string, int>> each worker's counts
     */
    private function playRound(string $namespace, \Closure $fault, int $hits): array
    {
        $goal = $this->progress('hits') + $hits / Bank::HITS_PER_BYTE;
        foreach ($this->workers as $worker) {
            $worker->begin('ini_set("selectcache.namespace", $namespace); return $work()', compact('namespace'));
        }
        while (($before = $this->progress('hits')) < $goal) {
            $this->await(fn () => $this->progress('hits') > $before, 'hits inside transactions');
        }
        $fault(mt_rand(0, 1));
        $this->letRecover();
        touch("$this->folder/stop");
        $counts = array_map(static fn (PhpProcess $worker) => $worker->finish(), $this->workers);
        unlink("$this->folder/stop");

        return $counts;
    }

    /** @param array<string, scalar> $ini */
    private function hire(string $call, array $ini = []): void
    {
        $this->workers[] = $worker = PhpProcess::start($ini + [
            'error_log' => "$this->folder/log",
            'selectcache.mysqlnd' => 'all',
            'selectcache.transactions' => 1,
            'selectcache.servers' => CacheServer::addresses($this->servers),
            'selectcache.timeout_ms' => (int) (1000 * self::TIMEOUT),
        ]);
        $code = 'require $file; $bank = new Tests\Bank($login, "$folder/stop"); $work = fn () => $bank->' . $call;
        $worker->run($code, [
            'file' => __DIR__ . '/Bank.inc',
            'login' => $this->schema->login(),
            'folder' => $this->folder,
        ]);
    }

    /** The server keeps its log and its auditors, and hears nothing of the transfers. */
    private function cutOff(int $victim): void
    {
        $this->relays[$victim]->become(Relay::HANGING_UP);
        usleep(500_000);
        $this->relays[$victim]->become(Relay::SOUND);
    }

    private function pause(int $victim): void
    {
        $this->servers[$victim]->pause();
        usleep((int) (1e6 * self::TIMEOUT) + 100_000);
        $this->servers[$victim]->resume();
    }

    private function killAndRestart(int $victim): void
    {
        $this->servers[$victim]->kill();
        usleep(mt_rand(0, 300_000));
        $this->servers[$victim]->restart();
    }

    /** Outlasts the back-off, and then lets each teller pay the ticks that it owes, so that faults come one at a time. */
    private function letRecover(): void
    {
        sleep(1);
        foreach (['teller0', 'teller1'] as $teller) {
            $before = $this->progress($teller);
            $this->await(fn () => $this->progress($teller) > $before + 4, 'the tellers');
        }
    }

    private function await(\Closure $condition, string $what): void
    {
        Wait::until(function () use ($condition): bool {
            foreach ($this->workers as $worker) {
                $worker->isFinished() && $worker->finish(); // throws what ended it
            }

            return $condition();
        }, $what, self::PATIENCE);
    }

    private function progress(string $name): int
    {
        clearstatcache();

        return (int) @filesize("$this->folder/$name");
    }
}
