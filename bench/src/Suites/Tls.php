<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Load;
use Bench\Usage;
use Bench\Variant;
use Harness\CacheServer;
use Harness\DatabaseFiles;
use Harness\Scratch;

/** The home page, with its 30 queries, on three cache servers with TLS and on three without. */
final class Tls extends Measurements
{
    public function run(): void
    {
        DatabaseFiles::writeCertificates($folder = Scratch::folder());
        $encrypted = array_map(static fn () => CacheServer::startWithTls($folder), range(1, 3));
        $rows = $this->lab->interleave('TLS', 15, [
            'in clear' => $this->measurement($this->lab->stack()->servers, []),
            'TLS' => $this->measurement($encrypted, ['selectcache.tls_ca' => "$folder/ca.pem"]),
        ], quickRounds: 15);
        foreach ($rows as $name => $row) {
            $rows[$name]['x in clear'] = $row['pages/s'] / $rows['in clear']['pages/s'];
        }
        $this->report->table('A warm page of 30 queries', $rows);
        array_walk($encrypted, static fn (CacheServer $server) => $server->stop());
    }

    /**
     * @param list<CacheServer> $servers
     * @param array<string, scalar> $ini
     */
    private function measurement(array $servers, array $ini): callable
    {
        $shop = $this->lab->shop(Variant::Database, $ini + ['selectcache.servers' => CacheServer::addresses($servers)]);
        $load = $this->load($shop, ['GET ' . Load::PAGES['home']]);
        $load->run(1);
        $groups = [
            'PHP µs/page' => $shop->fpm->workerPids(),
            'servers µs/page' => array_map(static fn (CacheServer $server) => $server->process->pid, $servers),
        ];

        return static function () use ($load, $groups): array {
            $pagesBefore = $load->pagesServed;
            $before = array_map(Usage::cpuNanoseconds(...), $groups);
            $figures = $load->run(1);
            foreach ($groups as $name => $pids) {
                $spent = Usage::cpuNanoseconds($pids) - $before[$name];
                $figures[$name] = $spent / 1e3 / ($load->pagesServed - $pagesBefore);
            }

            return $figures;
        };
    }
}
