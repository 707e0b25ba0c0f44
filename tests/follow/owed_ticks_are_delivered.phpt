--TEST--
A tick that no cache server could be reached for is delivered when one can
--FILE--
<?php
require __DIR__ . '/../support/harness.inc';

use Harness\{CacheServer, DatabaseServer, Follower, Schema, Wait};

$server = CacheServer::start();
$schema = Schema::create('CREATE TABLE item (qty INT)', server: DatabaseServer::start(binlog: true));
$follower = Follower::start($schema->server, [$server], ['--namespace', 'shop']);
$follower->process->waitForOutput('following');

$server->kill();
$schema->sql('INSERT INTO item VALUES (1)');
$follower->process->waitForOutput('did not confirm');
$server->restart();
// Nothing reads here, so only a tick can have made the key.
var_dump(Wait::until(fn () => str_starts_with($server->command('get shop:clock:test.item'), 'VALUE')));
?>
--EXPECT--
bool(true)
