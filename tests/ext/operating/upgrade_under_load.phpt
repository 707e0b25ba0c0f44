--TEST--
The upgrade from the last release, hosts first and cache servers last, gives no stale read
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';

Harness\Release::skipUnlessBuilt();
?>
--FILE--
<?php
require __DIR__ . '/../fixture.inc';
require __DIR__ . '/Site.inc';

use Harness\{CacheServer, Programs, Release, Time, Wait};
use Tests\Site;

Time::control();
$site = new Site(CacheServer::cluster(2, program: Release::cacheServer()));
$ini = ['selectcache.mysqlnd' => 'all', 'selectcache.timeout_ms' => 20_000];
$site->replaceEach($ini, Release::extension());
$site->report('the last release', hits: true);

foreach ([0, 1] as $host) {
    $site->replace($host, $ini);
    Time::advance(2);
    $site->report("host $host", hits: false);
}
$site->replace(2, $ini);
Time::passRepeats();
$site->report('host 2', hits: true);

foreach ($site->servers as $index => $server) {
    $server->become(Programs::cacheServer());
    Time::advance(2); // the back-off
    $site->report("server $index", hits: true);
}
$isRead = fn (CacheServer $server) => ($server->stats()['log_reads'] ?? 0) > 0;
Wait::until(fn () => array_filter($site->servers, $isRead) === $site->servers, 'the hosts to read the logs', 10);
$site->report('by the logs', hits: true);
$site->stop();
?>
--EXPECTF--
the last release: %d reads, 0 stale
host 0: %d reads, 0 stale
host 1: %d reads, 0 stale
host 2: %d reads, 0 stale
server 0: %d reads, 0 stale
server 1: %d reads, 0 stale
by the logs: %d reads, 0 stale
