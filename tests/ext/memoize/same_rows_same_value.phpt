--TEST--
A value outlives a write that changes no answer once its read has been run again, and not its twin that does
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{Door, Time};
use Tests\Fixture;

use function SelectCache\{invalidate, invalidateAll, lastMemo, memoize};
use function Tests\show;

const IN_STOCK = 'SELECT COUNT(*) FROM item WHERE qty > 0';
const FIRST = 'SELECT SQL_CALC_FOUND_ROWS id FROM item WHERE qty > 0 ORDER BY id LIMIT 1';

Time::control();
Fixture::eachDoor(function (Fixture $test, Door $door) {
    $runs = [];
    $memo = function (string $key, Closure $compute) use ($test, &$runs) {
        return memoize("$key:$test->name", function () use ($key, $compute, &$runs) {
            $runs[] = $key;

            return $compute();
        });
    };
    $stock = fn () => $memo('stock', fn () => (int) $door->value(IN_STOCK));
    $label = fn (int $id) => $door->value("SELECT label FROM shelf WHERE id = $id");
    $page = fn (int $id) => $memo("page $id", fn () => [$label($id), $stock()]);
    $visit = function (string $when, Closure $visitor) use ($test, &$runs) {
        $runs = [];
        $selects = $test->schema->server->countDuring(function () use ($visitor, &$value) {
            $value = $visitor();
        });
        show($when, $value, $runs, $runs === [] ? "$selects SELECTs" : '');
    };
    $write = fn (string $sql) => [$test->elsewhere($sql), Time::passRepeats()];
    $other = fn () => $page(2);

    $test->warm();
    $page(1);
    $page(2); // so the inner value was computed in one, and found in the other
    $write('UPDATE item SET qty = 4 WHERE id = 1');
    $visit('nobody has read it again', fn () => $page(1));
    $visit('which revives the other page', $other);
    show('why', lastMemo()->reason);
    $visit('and that is stored', $other);
    show('why', lastMemo()->reason);

    $write('UPDATE item SET qty = 3 WHERE id = 1');
    $door->value(IN_STOCK);
    $visit('a plain read will do', fn () => [$page(1), $page(2), $stock()]);

    $write('UPDATE item SET qty = 0 WHERE id = 1');
    $door->value(IN_STOCK);
    $visit('the twin', $other);

    $write('UPDATE item SET qty = 6 WHERE id = 3');
    $write("UPDATE shelf SET label = 'west' WHERE id = 2");
    [$door->value(IN_STOCK), $label(2)];
    $visit('one read the same, and one not', $other);

    $found = fn () => $memo('found', fn () => [(int) $door->value(FIRST), (int) $door->value('SELECT FOUND_ROWS()')]);
    $found();
    $write('INSERT INTO item (qty) VALUES (0)');
    $door->value(FIRST);
    $visit('the same rows and found count', $found);
    $write('INSERT INTO item (qty) VALUES (1)');
    $door->value(FIRST);
    $visit('another found count', $found);

    $calls = [
        'invalidate() of another table' => fn () => invalidate("{$test->schema->name}.spare"),
        'invalidate()' => fn () => invalidate("{$test->schema->name}.shelf"),
        'invalidateAll()' => invalidateAll(...),
        'DDL' => fn () => $write('ALTER TABLE item ADD height INT'),
    ];
    foreach ($calls as $name => $call) {
        $other();
        $call();
        Time::passRepeats();
        [$door->value(IN_STOCK), $label(2)];
        $visit($name, $other);
    }
}, 'CREATE TABLE spare (id INT PRIMARY KEY);');
?>
--EXPECT--
nobody has read it again: ["north",2] ["page 1","stock"] ""
which revives the other page: ["south",2] [] "0 SELECTs"
why: "its reads have been run again, and gave the same rows"
and that is stored: ["south",2] [] "0 SELECTs"
why: "from the host tier"
a plain read will do: [["north",2],["south",2],2] [] "0 SELECTs"
the twin: ["south",1] ["page 2","stock"] ""
one read the same, and one not: ["west",1] ["page 2"] ""
the same rows and found count: [3,1] [] "0 SELECTs"
another found count: [3,2] ["found"] ""
invalidate() of another table: ["west",2] [] "0 SELECTs"
invalidate(): ["west",2] ["page 2"] ""
invalidateAll(): ["west",2] ["page 2","stock"] ""
DDL: ["west",2] ["page 2","stock"] ""
