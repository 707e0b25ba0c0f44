<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Load;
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
        $servers = array_map(static fn () => CacheServer::startWithTls($folder), range(1, 3));
        $settings = [
            'in clear' => [],
            'TLS' => ['selectcache.servers' => CacheServer::addresses($servers), 'selectcache.tls_ca' => "$folder/ca.pem"],
        ];
        $measurements = array_map(function (array $ini): callable {
            $load = $this->load($this->lab->shop(Variant::Database, $ini), ['GET ' . Load::PAGES['home']]);
            $load->run(1);

            return fn () => $load->run(1);
        }, $settings);
        $rows = $this->lab->interleave('TLS', 15, $measurements);
        foreach ($rows as $name => $row) {
            $rows[$name]['x in clear'] = $row['pages/s'] / $rows['in clear']['pages/s'];
        }
        $this->report->table('A warm page of 30 queries', $rows);
        array_walk($servers, static fn (CacheServer $server) => $server->stop());
    }
}
