--TEST--
MariaDB's own ways to write an alias and a row count are understood
--SKIPIF--
<?php
require __DIR__ . '/../../../harness/autoload.php';

echo Harness\DatabaseFiles::isMariaDb() ? '' : 'skip MySQL has neither';
?>
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\show;

[$fixture] = Fixture::all();
$door = $fixture->door;

$fixture->warm();
$door->execute('UPDATE item = shelf, shelf = item SET shelf.qty = 6');
show('swapped aliases', $door->value(Tests\READ));

$door->execute('SET sql_mode = ORACLE');
foreach ([1, 2, 3] as $rows) {
    $door->execute('INSERT INTO shelf (id) SELECT id + ? FROM item WHERE id <= ?', [$rows * 10, $rows]);
    show('SQL%ROWCOUNT', $door->value('SELECT SQL%ROWCOUNT FROM item LIMIT 1'));
}
?>
--EXPECT--
swapped aliases: 6
SQL%ROWCOUNT: 1
SQL%ROWCOUNT: 2
SQL%ROWCOUNT: 3
