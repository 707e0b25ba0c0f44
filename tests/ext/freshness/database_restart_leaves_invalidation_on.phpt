--TEST--
A process that lost a transaction to a database restart still invalidates afterwards
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{DatabaseServer, Door};
use Tests\Fixture;

use function Tests\{errorOf, show};

use const Tests\{READ, WRITE};

$server = DatabaseServer::start();
$fixtures = Fixture::all(server: $server);
foreach ($fixtures as $test) {
    $test->warm();
    $test->door->execute('BEGIN');
}
$server->stop();
$server->restart();

Fixture::eachDoor(function (Fixture $test, Door $door) {
    show('told of the loss', errorOf(fn () => @$door->execute('DO 1')) > 0);
    show('before', $test->elsewhere(READ));
    $again = $test->name === 'Database' ? $door : $test->open();
    $again->execute(WRITE);
    show('after', $test->elsewhere(READ), $test->warm(door: $again));
}, $fixtures);
?>
--EXPECT--
told of the loss: true
before: 5
after: 6 6
