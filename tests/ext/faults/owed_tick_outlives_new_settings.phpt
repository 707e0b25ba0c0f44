--TEST--
A tick that is owed stays owed when ini_set() changes a setting
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, Relay, Time, Wait};
use Tests\Fixture;

use function Tests\{logToFile, show, warm, write};

use const Tests\READ;

Time::control();
logToFile();
$server = CacheServer::start();
$relay = new Relay($server->port);
ini_set('selectcache.servers', $relay->address);
ini_set('selectcache.timeout_ms', '5000');
$schema = Fixture::schema();
$db = $schema->database();
$read = fn () => $db->query(READ)[0]['qty'];

$qty = 5;
foreach (['exclude_tables' => 'sessions', 'servers' => " $relay->address,"] as $name => $value) {
    warm($read);
    $relay->become(Relay::HANGING_UP);
    $db->execute(write(++$qty));
    $relay->become(Relay::SOUND);
    ini_set("selectcache.$name", $value);
    Time::advance(2); // the back-off
    Wait::until(fn () => $schema->server->countDuring($read) === 0, 'a hit');
    show($name, $read());
}
?>
--EXPECT--
exclude_tables: 6
servers: 7
