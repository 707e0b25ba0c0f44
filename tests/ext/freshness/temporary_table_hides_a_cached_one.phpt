--TEST--
A temporary table hides a real one from its own connection only
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\{errorOf, show};

use const Tests\READ;

Fixture::eachDoor(function (Fixture $test, Door $door) {
    $test->warm();
    $door->execute('CREATE TEMPORARY TABLE item (id INT, qty INT)');
    $door->execute('INSERT INTO item VALUES (1, 99)');
    show('here and elsewhere', $door->value(READ), $test->elsewhere(READ), $door->value(READ));
    show('cached', $test->caches(), $test->caches('SELECT label FROM shelf'));
    $door->execute('ALTER TABLE item RENAME TO shelf');
    show('renamed', $door->value(READ), errorOf(fn () => $door->value('SELECT label FROM shelf')));
    $door->execute('DROP TEMPORARY TABLE shelf');
    show('dropped', $door->value('SELECT label FROM shelf'));

    $door = $test->open();
    $door->execute('CREATE TEMPORARY TABLE shelf (id INT)');
    $test->elsewhere('SELECT * FROM shelf');
    // MariaDB drops it in spite of the error, and MySQL does not.
    errorOf(fn () => $door->execute('DROP TEMPORARY TABLE shelf, absent'));
    $door->execute('ALTER TABLE shelf ADD extra INT FIRST');
    $direct = current($test->schema->sql('SELECT * FROM shelf')[0]);
    show('altered after a failed DROP', $test->elsewhere('SELECT * FROM shelf') === $direct);
});
?>
--EXPECT--
here and elsewhere: 99 5 99
cached: false true
renamed: 5 1054
dropped: "north"
altered after a failed DROP: true
