--TEST--
Rows from a replica, and values built from them, live no longer than selectcache.replica_ttl
--INI--
selectcache.mysqlnd=all
selectcache.replica_ttl=30
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{DatabaseServer, Door, Time, Wait};
use Tests\Fixture;

use function Tests\{show, warm};

use const Tests\READ;

Time::control();
$primary = Fixture::schema(server: DatabaseServer::start(binlog: true));
$replica = $primary->server->startReplica();
$replica->catchUpWith($primary->server);
// MariaDB also tells of a replica that nobody has made read-only.
$replica->isMariaDb() || $replica->sql('SET GLOBAL read_only = 1');
$login = [$replica->dsn('test'), $replica->user, $replica->password];
$doors = array_map(fn ($name) => Door::open($name, $login), Door::names());
$read = fn () => array_unique(array_map(fn (Door $door) => $door->value(READ), $doors));
$memoized = fn () => SelectCache\memoize('qty', fn () => $doors[0]->value('SELECT SUM(qty) FROM item WHERE id = 1'));

// No invalidation follows this write, as none does once a replica has lagged for more than 6 s.
$replica->sql('STOP REPLICA');
$primary->sql('UPDATE item SET qty = 6');
Wait::until(fn () => $replica->countDuring(fn () => [$read(), $memoized()]) === 0, 'hits');
show('while it lags', $read(), $memoized(), SelectCache\lastMemo()->outcome->name);

$onPrimary = Door::open('Database', $primary->login());
warm(fn () => $onPrimary->value(READ));
$either = fn (Door $door) => SelectCache\memoize('either', fn () => $door->value(READ));
show('with both open', $either($doors[0]), $either($onPrimary));
$onPrimary = null;
$replica->sql('START REPLICA');
$replica->catchUpWith($primary->server);
Time::advance(30);
show('30 s after it has caught up', $read(), $memoized());
$onPrimary = Door::open('Database', $primary->login());
show('the primary keeps its hit', $primary->server->countDuring(fn () => $onPrimary->value(READ)));

ini_set('selectcache.replica_ttl', '0');
show('with 0', $replica->countDuring($read) >= count($doors), SelectCache\lastQuery()->reason);
$primary->sql('SET GLOBAL read_only = 1');
Time::advance(1);
show('a primary that is made read-only', $onPrimary->value(READ), SelectCache\lastQuery()->outcome->name);
?>
--EXPECT--
while it lags: [5] "5" "Hit"
with both open: 5 6
30 s after it has caught up: [6] "6"
the primary keeps its hit: 0
with 0: true "the database is a replica, and selectcache.replica_ttl is 0"
a primary that is made read-only: 6 "Bypass"
