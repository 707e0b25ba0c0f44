--TEST--
With a different door on each connection, cached reads equal direct ones under random changes
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/Scenario.inc';

use Differential\Scenario;
use Harness\{CacheServer, DatabaseServer, Door};

$servers = CacheServer::cluster(3);
echo Scenario::run(DatabaseServer::shared(), Door::names(), seed: 10), "\n";
?>
--EXPECTF--
no difference: %d hits in %d reads, %d of %d changes succeeded
