--TEST--
A read by a binary key is cached though MySQL warns that the key is no UTF-8, and a hit leaves the same warnings
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function SelectCache\uncached;
use function Tests\{expect, show};

$keys = ["\xff'\\\0", "ab\xc3("];
$tables = 'CREATE TABLE tag (id BINARY(4) PRIMARY KEY, n INT); INSERT INTO tag VALUES (0xff275c00, 1), (0x6162c328, 2)';
Fixture::eachDoor(function (Fixture $fixture, Door $door) use ($keys): void {
    $cases = [['n', $keys], ['SQL_CALC_FOUND_ROWS n', $keys], ['n / 0', $keys], ['n + 1', [$keys[0], 'abcd']]];
    foreach ([...$cases, ['n + 2', ['abcd', 'é']]] as [$output, $values]) {
        $read = fn () => $door->query("SELECT $output FROM tag WHERE id IN (?, ?) ORDER BY id LIMIT 1", $values);
        $traces = function () use ($read, $door): array {
            $rows = $read();
            $warnings = array_column($door->query('SHOW WARNINGS'), 'Message');
            sort($warnings);

            return [$rows, $warnings];
        };
        $direct = uncached($traces);
        $selects = array_map(fn () => $fixture->schema->server->countDuring($read), [1, 2, 3]);
        show($output, end($selects) === 0 ? 'hit' : 'not cached');
        expect($direct, $traces(), $output);
    }
}, $tables);
?>
--EXPECT--
n: "hit"
SQL_CALC_FOUND_ROWS n: "hit"
n / 0: "not cached"
n + 1: "hit"
n + 2: "hit"
