--TEST--
selectcache.verify gives the database's rows for a hit, and counts and logs those that differ
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function SelectCache\{lastQuery, memoize, stats};
use function Tests\{logToFile, show};

use const Tests\{READ, WRITE};

logToFile();
Fixture::eachDoor(function (Fixture $test, Door $door) {
    $check = function (string $case, string $sql = READ) use ($door) {
        $before = stats();
        $value = $door->value($sql);
        $counts = array_map(fn ($name) => stats()[$name] - $before[$name], ['verified', 'differences']);
        show($case, $value, lastQuery()->outcome, $counts);
    };
    $unordered = 'SELECT 1, name FROM tie';
    $measure = 'SELECT 1, size, made FROM tie WHERE name = "a"';
    file_put_contents(ini_get('error_log'), '');
    ini_set('selectcache.verify', '0');
    array_map($test->warm(...), [READ, $unordered, $measure]);
    $page = fn () => memoize($test->name, fn () => $door->value(READ));
    $page();

    ini_set('selectcache.verify', '1');
    show('SELECTs', $test->schema->server->countDuring(fn () => $check('the same')) >= 1);
    $test->schema->sql('UPDATE tie SET id = 3 - id + 10');
    $check('in another order', $unordered);
    $test->schema->sql('UPDATE tie SET size = 2.5');
    $check('another fraction', $measure);
    $test->schema->sql(WRITE);
    show('a memoized value', $page());
    $check('dropped');
    $check('and right again');
    echo preg_replace('/^\[.*?\] /m', '', file_get_contents(ini_get('error_log')));

    ini_set('selectcache.verify', '25 %');
    $before = stats()['verified'];
    array_map(fn () => $door->value(READ), range(1, 200));
    show('about a quarter of 200', abs(stats()['verified'] - $before - 50) < 35);
}, <<<'SQL'
    CREATE TABLE tie (id INT PRIMARY KEY, name CHAR(1), size DOUBLE, made DATE);
    INSERT INTO tie VALUES (1, 'a', 1.5, '2020-01-01'), (2, 'b', 1.5, '2020-01-01');
    SQL);
show('refused', array_map(fn ($share) => @ini_set('selectcache.verify', $share), ['2', '-1', 'half', '0,5', '%']));
?>
--EXPECTF--
the same: 5 "hit" [1,0]
SELECTs: true
in another order: 1 "hit" [1,0]
another fraction: 1 "hit" [1,1]
a memoized value: 6
dropped: 6 "miss" [0,0]
and right again: 6 "hit" [1,0]
selectcache: cached rows differed from the database's, as after a write that was not seen: SELECT %s FROM tie %s
selectcache: cached rows differed from the database's, as after a write that was not seen: SELECT qty FROM item %s
about a quarter of 200: true
refused: [false,false,false,false,false]
