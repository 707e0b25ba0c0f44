--TEST--
While a follower runs, cached reads catch up with random writes and DDL that bypass the extension
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/Scenario.inc';

use Differential\Scenario;
use Harness\{CacheServer, DatabaseServer, Door, Follower};

$servers = CacheServer::cluster(3);
$database = DatabaseServer::start(binlog: true, options: ['--log-bin-trust-function-creators']);
$follower = Follower::start($database, $servers);
$follower->process->waitForOutput('following');
echo Scenario::run($database, Door::names(), seed: 20, outside: true), "\n";
?>
--EXPECTF--
no difference: %d hits in %d reads, %d of %d changes succeeded
