--TEST--
A write to the primary reaches a replica's readers, even if it lags; two servers never share rows
--INI--
selectcache.mysqlnd=all
selectcache.replica_ttl=300
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{DatabaseServer, Door, Time};
use Tests\Fixture;

use function Tests\show;

use const Tests\{READ, WRITE};

Time::control();
$primary = DatabaseServer::start(binlog: true);
$fixtures = Fixture::all(server: $primary);
$replica = $primary->startReplica();
$replica->catchUpWith($primary);
$readers = [];

Fixture::eachDoor(function (Fixture $test, Door $door) use ($primary, $replica, &$readers) {
    $reader = $test->open([$replica->dsn($test->schema->name), $replica->user, $replica->password]);
    $readers[$test->name] = $reader;
    $test->warm(door: $reader);
    $door->execute(WRITE);
    $replica->catchUpWith($primary);
    show('replicated', $reader->value(READ));
}, $fixtures);

Fixture::eachDoor(function (Fixture $test, Door $door) use ($primary, $replica, $readers) {
    $replica->sql('STOP REPLICA SQL_THREAD');
    $door->execute('UPDATE item SET qty = 7');
    show('primary and lagging replica', $test->warm(), $test->warm(door: $readers[$test->name]), $door->value(READ));
    $replica->sql('START REPLICA SQL_THREAD');
    $replica->catchUpWith($primary);
}, $fixtures);

// The entries would live for 300 s; it is the write's repeat that ends them.
Time::passRepeats();
Fixture::eachDoor(function (Fixture $test) use ($readers) {
    show('healed', $readers[$test->name]->value(READ));
}, $fixtures);
?>
--EXPECT--
replicated: 6
primary and lagging replica: 7 6 7
healed: 7
