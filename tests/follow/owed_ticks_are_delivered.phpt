--TEST--
A tick that no cache server could be reached for is delivered when one can, with its password
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, DatabaseServer, Follower, Log, Programs, Schema, Scratch, Wait};

$passwords = Scratch::folder() . '/passwords';
file_put_contents($passwords, "shop:secret\n");
putenv('SELECTCACHE_CREDENTIALS=shop:secret');
$server = CacheServer::start(['-Y', $passwords]);
$schema = Schema::create('CREATE TABLE item (qty INT)', server: DatabaseServer::start(binlog: true));
$follower = Follower::start($schema->server, [$server], ['--namespace', 'shop']);
$follower->process->waitForOutput('following');

$server->kill();
$schema->sql('INSERT INTO item VALUES (1)');
$follower->process->waitForOutput('did not confirm');
$server->restart();
// Nothing else reads here, so only a tick can have made a token.
$connection = $server->connect();
fwrite($connection, "set login 0 0 11\r\nshop secret\r\n");
echo trim(fgets($connection)), "\n";
$isTicked = fn () => Programs::usesStockMemcached()
    ? fwrite($connection, "mg shop:clock:test.item\r\n") && trim(fgets($connection)) === 'HD'
    : Log::read($connection, ['test.item'], 'shop')->notes('test.item') !== [];
var_dump(Wait::until($isTicked));
?>
--EXPECT--
STORED
bool(true)
