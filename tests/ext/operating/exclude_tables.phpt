--TEST--
Reads of excluded tables go to the database, and writes to them still invalidate for other hosts
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function SelectCache\lastQuery;
use function Tests\show;

use const Tests\{READ, WRITE};

Fixture::eachDoor(function (Fixture $test, Door $door) {
    $test->elsewhere(READ);
    ini_set('selectcache.exclude_tables', 'other.shelf, ITE*,');
    show('through a view', $test->caches('SELECT * FROM stock'), preg_replace('/\d/', '', lastQuery()->reason));
    show('another table', $test->caches('SELECT * FROM shelf'));
    $door->execute(WRITE);
    show('elsewhere', $test->elsewhere(READ));
}, 'CREATE VIEW stock AS SELECT qty FROM item');
?>
--EXPECT--
through a view: false "test.item is in selectcache.exclude_tables"
another table: true
elsewhere: 6
