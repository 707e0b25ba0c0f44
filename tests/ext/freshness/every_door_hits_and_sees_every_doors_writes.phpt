--TEST--
A repeated read is a hit through every door, and a write through any door reaches them all
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\show;

use const Tests\READ;

$fixtures = Fixture::all();
Fixture::eachDoor(function (Fixture $test, Door $door) {
    $sql = 'SELECT qty FROM item WHERE id = ?';
    $door->query($sql, [1]);
    show('selects of the second run', $test->schema->server->countDuring(fn () => $door->query($sql, [1])));
    $readers = array_map(fn ($name) => Door::open($name, $test->schema->login()), Door::names());
    array_map(fn (Door $reader) => $test->warm(door: $reader), $readers);
    $door->execute('UPDATE item SET qty = ? WHERE id = ?', [6, 1]);
    show('after a write', array_unique(array_map(fn (Door $reader) => $reader->value(READ), $readers)));
    show('with a parameter', $door->value($sql, [1]));
}, $fixtures);
?>
--EXPECT--
selects of the second run: 0
after a write: [6]
with a parameter: 6
