--TEST--
Different values, types and splits of the parameters never share an entry
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\{show, warm};

Fixture::eachDoor(function (Fixture $test, Door $door) {
    $sql = 'SELECT id FROM item WHERE shelf_id = ? AND qty = ?';
    show('ids', ...array_map(fn ($values) => $test->warm($sql, $values), [[1, 0], [1, 5], [1, null]]));
    foreach ([['x', 'yz'], ['xy', 'z'], [1, '1'], ['1', 1], [null, 'NULL'], ['NULL', null]] as $values) {
        show('row', warm(fn () => $door->query('SELECT ? AS a, ? AS b FROM shelf WHERE id = 1', $values))[0]);
    }
});
?>
--EXPECT--
ids: 2 1 null
row: {"a":"x","b":"yz"}
row: {"a":"xy","b":"z"}
row: {"a":1,"b":"1"}
row: {"a":"1","b":1}
row: {"a":null,"b":"NULL"}
row: {"a":"NULL","b":null}
