--TEST--
A server that is full and refuses to store serves no old rows
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\{awaitHit, doors, expect, logToFile, write};

use const Tests\READ;

logToFile();
Harness\CacheServer::cluster(1, ['-m', 4, '-M']);
$schema = Fixture::schema();
$doors = doors($schema);
$cache = new SelectCache\Cache();
array_map(fn ($door) => awaitHit($schema, $door), $doors);

$next = 0;
$fill = function (int $count) use ($cache, &$next) {
    foreach (range(0, 400, 8) as $size) {
        do {
            $keys = range($next, ($next += $count) - 1);
        } while ($cache->setMultiple(array_fill_keys($keys, str_repeat('x', $size))));
    }
};
$fill(500);

$qty = 5;
foreach ($doors as $writer) {
    $writer->execute(write(++$qty));
    $fill(2);
    foreach ($doors as $name => $door) {
        expect([$qty, $qty], [$door->value(READ), $door->value(READ)], $name);
    }
}
var_dump($cache->set('more', 'x'), SelectCache\stats()['failures']);
?>
--EXPECT--
bool(false)
int(0)
