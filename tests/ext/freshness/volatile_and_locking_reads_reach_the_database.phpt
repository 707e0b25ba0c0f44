--TEST--
Reads that depend on the session, on chance or on the time, reads that lock, and pings, always run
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
    $door->execute('INSERT INTO item (qty) VALUES (1)');
    $test->elsewhere('INSERT INTO item (qty) VALUES (2)');
    $own = 'SELECT id FROM item WHERE id = LAST_INSERT_ID()';
    show('own ids', $door->value($own), $test->elsewhere($own), $door->value($own));
    $volatile = [
        'SELECT id FROM item ORDER BY RAND()',
        'SELECT id FROM item WHERE updated_at < CURRENT_TIMESTAMP',
        'SELECT id FROM item WHERE id = @wanted',
        'SELECT SQL_NO_CACHE id FROM item',
        'SELECT 1 / qty FROM item',
        'SELECT 1',
    ];
    show('cached', ...array_map($test->caches(...), [...$volatile, READ, "SELECT REPEAT('a', 9)"]));

    $door->value(READ . ' FOR UPDATE');
    $door->execute('BEGIN');
    $door->value(READ . ' FOR UPDATE');
    show('locked', in_array(errorOf(fn () => $test->elsewhere(READ . ' FOR UPDATE NOWAIT')), [1205, 3572]));
    $door->execute('ROLLBACK');
});
?>
--EXPECT--
own ids: 4 5 4
cached: false false false false false false true true
locked: true
