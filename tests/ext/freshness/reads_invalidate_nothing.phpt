--TEST--
Reads that look like writes, harmless statements and writes to other tables leave an entry a hit
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function SelectCache\stats;
use function Tests\show;

use const Tests\{READ, WRITE};

Fixture::eachDoor(function (Fixture $test, Door $door) {
    $harmless = ["SELECT updated_at, 'delete from item' FROM item", 'SHOW COLUMNS FROM item', 'EXPLAIN ' . WRITE];
    $test->warm();
    $ticks = stats()['ticks'];
    array_map($door->query(...), $harmless);
    show('invalidations', stats()['ticks'] - $ticks);
    $door->execute("UPDATE shelf SET label = 'item' WHERE id = 1");
    show('and one for a write', stats()['ticks'] - $ticks);
    show('selects', $test->schema->server->countDuring(fn () => $door->query(READ)));
});
?>
--EXPECT--
invalidations: 0
and one for a write: 1
selects: 0
