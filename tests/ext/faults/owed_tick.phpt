--TEST--
A tick that a server missed is paid before that server is trusted again
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, Clocks, Relay, Time, Wait};
use Tests\Fixture;

use function Tests\{awaitHit, doors, logToFile, write};

use const Tests\READ;

Time::control();
logToFile();
[$first, $second, $third] = CacheServer::cluster(3);
$relay = new Relay($first->port);
ini_set('selectcache.servers', $third->address);
ini_set('selectcache.clock_servers', "$relay->address,$second->address");
$schema = Fixture::schema();
$door = doors($schema)['Database'];
awaitHit($schema, $door);
$isTicked = (new Clocks($first))->watch('test.item');

$relay->become(Relay::HANGING_UP);
$door->execute(write(6));
var_dump($isTicked());

$relay->become(Relay::SOUND);
Time::advance(2); // the back-off
Wait::until(function () use ($door) {
    $door->query('SELECT label FROM shelf');

    return str_contains(file_get_contents(ini_get('error_log')), 'available again');
});
$second->kill();
var_dump($isTicked(), $door->value(READ));
?>
--EXPECT--
bool(false)
bool(true)
int(6)
