--TEST--
A reply that comes after its timeout is not taken for the next query's
--INI--
selectcache.mysqlnd=all
selectcache.local_size=0
selectcache.shared_size=0
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, Relay, Time, Wait};
use Tests\Fixture;

use function Tests\{awaitHit, doors, expect, logToFile};

use const Tests\READ;

Time::control();
logToFile();
[$server] = CacheServer::cluster(1);
$relay = new Relay($server->port);
ini_set('selectcache.servers', $relay->address);
$schema = Fixture::schema();
$doors = doors($schema);
$cache = new SelectCache\Cache();
$cache->setMultiple(['a' => 'A', 'b' => 'B']);
$label = 'SELECT label FROM shelf WHERE id = 2';
foreach ($doors as $door) {
    awaitHit($schema, $door);
    awaitHit($schema, $door, $label);
}

ini_set('selectcache.timeout_ms', '100');
$relay->become(Relay::LATE);
var_dump($doors['Database']->value(READ), $doors['Database']->value($label), $cache->get('a'));

ini_set('selectcache.timeout_ms', '5000');
$relay->become(Relay::SOUND);
Time::advance(2); // the back-off
var_dump($cache->get('b'));
foreach ($doors as $name => $door) {
    $check = fn () => expect(['south', 5], [$door->value($label), $door->value(READ)], $name);
    Wait::until(fn () => $schema->server->countDuring($check) === 0, 'hits');
}
?>
--EXPECT--
int(5)
string(5) "south"
NULL
string(1) "B"
