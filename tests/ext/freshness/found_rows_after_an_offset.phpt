--TEST--
FOUND_ROWS() after a hit with an offset is the database's, and the miss asks for it only if it cannot be worked out
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function SelectCache\uncached;
use function Tests\show;

const READS = [
    'id FROM item ORDER BY qty LIMIT 1 OFFSET ?' => [1],
    'id FROM item LIMIT ?, 10' => [2],
    'shelf_id, SUM(qty) AS n FROM item GROUP BY shelf_id ORDER BY n LIMIT 5 OFFSET 1' => [],
    '* FROM (SELECT id FROM item ORDER BY id LIMIT 1 OFFSET 2) page' => [],
    'id FROM item LIMIT 1 OFFSET 50' => [],
    'id FROM item UNION ALL SELECT id FROM shelf LIMIT 1 OFFSET 3' => [],
];

Fixture::eachDoor(function (Fixture $test, Door $door) {
    $test->warm('SELECT COUNT(*) FROM item, shelf');
    foreach (READS as $read => $parameters) {
        $run = fn () => $door->query("SELECT $read", $parameters);
        $selects = $test->schema->server->countDuring($run);
        $expected = uncached(fn () => [$run(), $door->value('SELECT FOUND_ROWS()')][1]);
        $test->warm("SELECT $read", $parameters);
        show($read, $door->value('SELECT FOUND_ROWS()') === $expected, $selects);
    }
});
?>
--EXPECT--
id FROM item ORDER BY qty LIMIT 1 OFFSET ?: true 1
id FROM item LIMIT ?, 10: true 1
shelf_id, SUM(qty) AS n FROM item GROUP BY shelf_id ORDER BY n LIMIT 5 OFFSET 1: true 1
* FROM (SELECT id FROM item ORDER BY id LIMIT 1 OFFSET 2) page: true 1
id FROM item LIMIT 1 OFFSET 50: true 2
id FROM item UNION ALL SELECT id FROM shelf LIMIT 1 OFFSET 3: true 2
