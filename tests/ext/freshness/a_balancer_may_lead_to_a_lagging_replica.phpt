--TEST--
Rows from a lagging replica end with the write's repeat, though its balancer last led to the primary
--INI--
selectcache.mysqlnd=all
selectcache.replica_ttl=300
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{DatabaseServer, Door, Relay, Time};
use Tests\Fixture;

use function Tests\{show, warm};

use const Tests\{READ, WRITE};

Time::control();
$schema = Fixture::schema(server: DatabaseServer::start(binlog: true));
$primary = $schema->server;
$replica = $primary->startReplica();
$replica->catchUpWith($primary);
$replica->sql('STOP REPLICA SQL_THREAD');
$balancer = new Relay($primary->port);
$open = fn () => Door::open('PDO emulated', $balancer->divert($schema));
$memoized = fn (Door $door) => SelectCache\memoize('qty', fn () => $door->value(READ));

$writer = $open();
warm(fn () => $writer->value(READ));
$writer->execute(WRITE);
$writer = null;
Time::advance(1);
$open()->value('SELECT label FROM shelf WHERE id = 1');

// The host goes by that connection's answer for a second.
$balancer->leadTo($replica->port);
$reader = $open();
show('from the replica', $memoized($reader), warm(fn () => $reader->value(READ)));
$reader = null;

$balancer->leadTo($primary->port);
Time::passRepeats();
$reader = $open();
show('after the repeat', $memoized($reader), $reader->value(READ));
?>
--EXPECT--
from the replica: 5 5
after the repeat: 6 6
