--TEST--
Rows read during another's transaction do not outlive its commit, and its own rows are never shared
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\show;

use const Tests\{READ, WRITE};

Fixture::eachDoor(function (Fixture $test, Door $door) {
    foreach (['ROLLBACK', 'COMMIT'] as $end) {
        $test->warm();
        $door->execute('BEGIN');
        $door->execute(WRITE);
        show('inside and outside', $door->value(READ), $test->elsewhere(READ), $test->warm(door: $test->open()));
        $door->execute($end);
        show("after $end", $test->elsewhere(READ), $door->value(READ));
    }

    $door->execute('BEGIN');
    $door->value(READ);
    $test->elsewhere('UPDATE item SET qty = 8 WHERE id = 1');
    show('an old snapshot, and outside it', $door->value(READ), $test->elsewhere(READ), $door->value(READ));
    $door->execute('COMMIT');
    show('after the snapshot', $door->value(READ));
});
?>
--EXPECT--
inside and outside: 6 5 5
after ROLLBACK: 5 5
inside and outside: 6 5 5
after COMMIT: 6 6
an old snapshot, and outside it: 6 8 6
after the snapshot: 8
