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
    }

    /**
     * Goes on until there have been this many audits, and every kind of fault.
     *
     * @return array<string, int> audits, wrong totals, reads, hits, transfers and faults
     */
    public function run(int $audits): array
    {
        $relayed = ['selectcache.clock_servers' => implode(',', array_column($this->relays, 'address'))];
        $this->start('keepAuditing("$folder/audits")');
        $this->start('keepAuditing("$folder/audits")', ['selectcache.local_size' => 0]);
        $this->start('keepAuditing("$folder/audits")', ['selectcache.clock_reuse_ms' => 50]);
        $this->start('keepTransferring(0, "$folder/teller0")', $relayed);
        $this->start('keepTransferring(1, "$folder/teller1")', $relayed);

        $kinds = [$this->cutOff(...), $this->pause(...), $this->killAndRestart(...)];
        $this->letRecover(1.0);
        for ($faults = 0; $faults < count($kinds) || 100 * $this->progress('audits') < $audits; $faults++) {
            $kinds[$faults % count($kinds)](mt_rand(0, 1));
            $this->letRecover($faults < count($kinds) ? 1.0 : 4.0);
        }
        touch("$this->folder/stop");
        $counts = array_filter(array_map(static fn (PhpProcess $worker) => $worker->finish(), $this->workers));

        return array_map(array_sum(...), array_merge_recursive(...$counts))
            + ['transfers' => $this->progress('teller0') + $this->progress('teller1'), 'faults' => $faults];
    }

    /** @param array<string, scalar> $ini */
    private function start(string $call, array $ini = []): void
    {
        $this->workers[] = $worker = PhpProcess::start($ini + [
            'error_log' => "$this->folder/log",
            'selectcache.mysqlnd' => 'all',
            'selectcache.transactions' => 1,
            'selectcache.servers' => CacheServer::addresses($this->servers),
            'selectcache.timeout_ms' => (int) (1000 * self::TIMEOUT),
        ]);
        $worker->begin('require $bank; return (new Tests\Bank($login, "$folder/stop"))->' . $call, [
            'bank' => __DIR__ . '/Bank.inc',
            'login' => $this->schema->login(),
            'folder' => $this->folder,
        ]);
    }

    /** The server keeps its journals and its auditors, and hears nothing of the transfers. */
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
    private function letRecover(float $seconds): void
    {
        usleep((int) (1e6 * $seconds));
        $before = [$this->progress('teller0'), $this->progress('teller1')];
        Wait::until(function () use ($before): bool {
            foreach ($this->workers as $worker) {
                $worker->isFinished() && $worker->finish(); // throws what ended it
            }

            return $this->progress('teller0') > $before[0] + 4 && $this->progress('teller1') > $before[1] + 4;
        }, 'the tellers');
    }

    private function progress(string $name): int
    {
        clearstatcache();

        return (int) @filesize("$this->folder/$name");
    }
}
