--TEST--
A key is stored on the server that serverFor() names, over one lasting connection
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

use SelectCache\{Cache, Distribution};

$servers = array_column(Harness\CacheServer::cluster(3), null, 'address');
$connections = fn () => array_sum(array_map(fn ($server) => $server->stats()['total_connections'], $servers));
$before = $connections();
for ($i = 0; $i < 100; $i++) {
    (new Cache(array_keys($servers), Distribution::Modulo))->set("k$i", $i);
}
echo $connections() - $before - count($servers), " connections\n";

ini_set('selectcache.distribution', 'modulo');
$cache = new Cache();
$inPlace = fn ($i) => $servers[$cache->serverFor("k$i")]->command("mg sc:value1:k$i") === "HD\r\n";
echo count(array_filter(range(0, 99), $inPlace)), " in place\n";
?>
--EXPECT--
3 connections
100 in place
