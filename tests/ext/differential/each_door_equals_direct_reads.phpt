--TEST--
Through each door, cached reads equal direct ones under random schemas, writes, DDL and transactions
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/Scenario.inc';

use Differential\Scenario;
use Harness\{CacheServer, DatabaseServer, Door};

$servers = CacheServer::cluster(3);
foreach (Door::names() as $index => $door) {
    echo "$door: ", Scenario::run(DatabaseServer::shared(), [$door], seed: $index + 1), "\n";
}
?>
--EXPECTREGEX--
([\w ]+: no difference: [\w ,]+\n?)+
