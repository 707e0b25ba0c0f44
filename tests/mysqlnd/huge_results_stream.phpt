--TEST--
A huge unbuffered read streams in constant memory, and one that is left early is not cut short
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';

use function Tests\{awaitHit, show};

$schema = items(<<<'SQL'
    CREATE TABLE digit (n INT);
    INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)
    SQL);
$peak = fn () => Harness\Memory::kilobytes('VmHWM') >> 10;
$link = $schema->mysqli();
awaitHit($schema, fn () => value($link));

ini_set('memory_limit', '32M');
$before = $peak();
$bytes = 0;
foreach ($link->query('SELECT SPACE(200000) AS s FROM digit a, digit b, digit c', MYSQLI_USE_RESULT) as $row) {
    $bytes += strlen($row['s']);
}
show('streamed', $bytes, SelectCache\lastQuery()->reason);
// Valgrind keeps freed memory.
show('grew by less than 24 MB', $peak() - $before < 24 || getenv('SELECTCACHE_VALGRIND'));
show('and then', awaitHit($schema, fn () => value($link)));

$sql = 'SELECT id FROM item ORDER BY id';
$open = $link->query($sql, MYSQLI_USE_RESULT);
$other = $schema->mysqli();
show('stored while its reader dawdles', $open->fetch_row(), $schema->server->countDuring(fn () => $other->query($sql)));
$open->free();
show('whole', $link->query($sql)->fetch_all());

// A row of 16 MB takes two packets. The second one here begins like an error.
ini_set('memory_limit', '256M');
$row = $link->query("SELECT REPEAT(x'ff', 9000000), REPEAT(x'ff', 9000000) FROM item WHERE id = 1")->fetch_row();
show('two packets', array_map(strlen(...), $row), awaitHit($schema, fn () => value($link)));
?>
--EXPECT--
streamed: 200000000 "not stored: the result is larger than 8 MB"
grew by less than 24 MB: true
and then: "5"
stored while its reader dawdles: ["1"] 0
whole: [["1"],["2"],["3"]]
two packets: [9000000,9000000] "5"
