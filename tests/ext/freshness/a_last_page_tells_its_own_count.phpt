--TEST--
A miss with SQL_CALC_FOUND_ROWS asks for the count only if there may be rows that it does not show
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\show;

Fixture::eachDoor(function (Fixture $test, Door $door): void {
    $play = function (string $rest) use ($test, $door): void {
        $read = function () use ($door, $rest): int {
            $door->query("SELECT SQL_CALC_FOUND_ROWS id FROM item $rest");

            return (int) $door->query('SELECT FOUND_ROWS() AS n')[0]['n'];
        };
        $sent = $test->schema->server->commandsDuring(function () use ($read, &$count): void {
            $count = $read();
        });
        show($rest, $count, $read(), preg_grep('/^(Query|Execute) .*FOUND_ROWS\(\)/', $sent) !== []);
    };
    $test->warm();
    array_map($play, ['ORDER BY id', 'LIMIT 4', 'LIMIT 2, 2', 'WHERE id < 0 LIMIT 1']);
    array_map($play, ['LIMIT 2', 'LIMIT 5, 2', 'LIMIT 0']);
    $door->execute('SET sql_select_limit = 2');
    $play('ORDER BY qty');
});
?>
--EXPECT--
ORDER BY id: 3 3 false
LIMIT 4: 3 3 false
LIMIT 2, 2: 3 3 false
WHERE id < 0 LIMIT 1: 0 0 false
LIMIT 2: 3 3 true
LIMIT 5, 2: 3 3 true
LIMIT 0: 3 3 true
ORDER BY qty: 3 3 true
