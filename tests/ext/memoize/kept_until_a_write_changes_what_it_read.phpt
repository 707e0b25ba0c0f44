--TEST--
A memoized value is kept until a write changes something that it read, through any door, and also when nested
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function SelectCache\{lastMemo, memoize};
use function Tests\show;

use const Tests\{READ, WRITE};

Fixture::eachDoor(function (Fixture $test, Door $door) {
    $runs = [];
    $label = function () use ($door, $test, &$runs) {
        return memoize("label:$test->name", function () use ($door, &$runs) {
            $runs[] = 'label';

            return $door->value('SELECT label FROM shelf WHERE id = 1');
        });
    };
    $page = function (string $when) use ($door, $test, $label, &$runs) {
        $runs = [];
        $value = memoize("page:$test->name", function () use ($door, $label, &$runs) {
            $runs[] = 'page';

            return [$label(), $door->value(READ)];
        });
        show($when, $value, $runs, lastMemo()->outcome);
    };

    $test->warm();
    $label();
    $page('over hits');
    show('SELECTs', $test->schema->server->countDuring(fn () => $page('again')));
    show('tables', preg_replace('/^.*\./', '', lastMemo()->tables));
    $test->elsewhere(WRITE);
    $page('after its own read changed');
    show('why', str_contains(lastMemo()->reason, '.item invalidated it'));
    $test->elsewhere("UPDATE shelf SET label = 'west' WHERE id = 1");
    $page('after the inner value changed');
    $test->elsewhere('ALTER TABLE shelf MODIFY label VARCHAR(30)');
    $page('after a DDL');
    SelectCache\invalidateAll();
    $page('after invalidateAll()');
});
?>
--EXPECT--
over hits: ["north",5] ["page"] "miss"
again: ["north",5] [] "hit"
SELECTs: 0
tables: ["shelf","item"]
after its own read changed: ["north",6] ["page"] "miss"
why: true
after the inner value changed: ["west",6] ["page","label"] "miss"
after a DDL: ["west",6] ["page","label"] "miss"
after invalidateAll(): ["west",6] ["page","label"] "miss"
