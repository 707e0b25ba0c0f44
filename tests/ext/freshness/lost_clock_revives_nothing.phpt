--TEST--
A clock that vanishes, before and after a write, never comes back with an old value
--INI--
selectcache.mysqlnd=all
selectcache.invalidation=tables
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, Door};
use Tests\Fixture;

use function Tests\show;

use const Tests\{READ, WRITE};

Fixture::eachDoor(function (Fixture $test, Door $door) {
    $remove = fn (CacheServer $server) => trim($server->command("delete sc:clock:{$test->schema->name}.item"));
    show('warm', $test->warm());
    show('removed', array_map($remove, Fixture::$servers));
    $test->elsewhere(WRITE);
    show('removed again', array_map($remove, Fixture::$servers));
    show('read', $door->value(READ));
});
?>
--EXPECT--
warm: 5
removed: ["DELETED","DELETED"]
removed again: ["DELETED","DELETED"]
read: 6
