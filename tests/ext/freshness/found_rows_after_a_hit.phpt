--TEST--
FOUND_ROWS() and ROW_COUNT() describe the statement before them, also when that was a hit
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function SelectCache\{lastQuery, uncached};
use function Tests\{expect, show};

use const Tests\READ;

Fixture::eachDoor(function (Fixture $test, Door $door) {
    $page = 'SELECT SQL_CALC_FOUND_ROWS id FROM item ORDER BY id LIMIT 1';
    show('first', $door->value($page), $door->query('SELECT FOUND_ROWS()'));
    show('elsewhere', $test->elsewhere($page), $test->elsewhere('SELECT FOUND_ROWS()'));
    $door->execute('INSERT INTO item (qty) VALUES (1)');
    show('after an insert', $door->value($page), $door->value('SELECT FOUND_ROWS()'));

    $door->query('SELECT id FROM shelf FOR UPDATE');
    $selects = $test->schema->server->countDuring(function () use ($door, $page) {
        show('a hit', $door->value($page), $door->query('select found_rows() AS total'));
    });
    show('selects', $selects);

    $test->warm($page);
    show('in an expression', $door->value('SELECT FOUND_ROWS() + 10'));
    $test->warm('SELECT id FROM item');
    show('without SQL_CALC_FOUND_ROWS', $door->value('SELECT FOUND_ROWS()'));
    $test->warm('SELECT id FROM item LIMIT 2, 1');
    show('with an offset', $door->value('SELECT FOUND_ROWS()'));

    $door->execute("UPDATE shelf SET label = 'x'");
    $test->warm();
    $door->execute("UPDATE shelf SET label = 'y'");
    $door->value(READ);
    show('ROW_COUNT', lastQuery()->outcome, $door->value('SELECT ROW_COUNT()'));

    $test->warm($page);
    $door->execute("INSERT INTO shelf VALUES (8, 'east')");
    $door->execute("INSERT INTO shelf VALUES (9, 'west')");
    show('across inserts', $door->value('SELECT FOUND_ROWS()'));

    $door->execute('BEGIN');
    Tests\errorOf(fn () => $door->execute('INSERT INTO shelf (id) VALUES (1)'));
    show('after an error', $door->value('SELECT ROW_COUNT()'));
    $door->execute('COMMIT');

    if ($door->name !== 'Database') {
        $door->execute('SET character_set_results = utf16');
        $count = fn () => [$door->query($page), $door->query('SELECT FOUND_ROWS()')];
        $test->warm($page);
        expect(uncached($count), $count(), 'in UTF-16');
    }
});
?>
--EXPECT--
first: 1 [{"FOUND_ROWS()":3}]
elsewhere: 1 3
after an insert: 1 4
a hit: 1 [{"total":4}]
selects: 0
in an expression: 14
without SQL_CALC_FOUND_ROWS: 4
with an offset: 3
ROW_COUNT: "hit" -1
across inserts: 4
after an error: -1
