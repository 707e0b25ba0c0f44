--TEST--
A write to a row that a result does not show still shows, where the result depends on that row
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/Trial.inc';

use Tests\Trial;

$trial = new Trial();
$trial->trap(
    'enters the result',
    'id FROM part WHERE shelf_id=[1] ORDER BY qty DESC LIMIT 1',
    'UPDATE part SET qty=9 WHERE id=[2]',
);
$trial->trap('order by position', 'id, qty FROM part ORDER BY 2 DESC LIMIT 1', 'UPDATE part SET qty=9 WHERE id=[2]');
$trial->trap('order by alias', 'id, qty AS n FROM part ORDER BY n DESC LIMIT 1', 'UPDATE part SET qty=9 WHERE id=[2]');
$trial->trap('HAVING', 'id, qty AS n FROM part HAVING n > [6] ORDER BY id', 'UPDATE part SET qty=9 WHERE id=[2]');
$trial->trap('offset', 'id FROM part ORDER BY id LIMIT 1, 1', 'DELETE FROM part WHERE id=[1]');
$trial->trap(
    'outer join',
    's.id, p.id AS p FROM shelf s LEFT JOIN part p ON p.shelf_id=s.id WHERE s.id > 1 AND p.id IS NULL ORDER BY 1',
    'DELETE FROM part WHERE id=[7]',
);
$trial->trap('aggregate', 'MIN(id) AS id, SUM(qty) FROM part', 'UPDATE part SET qty=1 WHERE id=[2]');
$trial->trap('window', 'id, SUM(qty) OVER () FROM part ORDER BY id LIMIT 1', 'DELETE FROM part WHERE id=[7]');
$trial->trap(
    'subquery',
    'id, (SELECT SUM(qty) FROM part) FROM part WHERE id=[1]',
    'UPDATE part SET qty=1 WHERE id=[2]',
);
$trial->trap(
    'derived table',
    'id FROM (SELECT id FROM part ORDER BY id LIMIT 2) d WHERE id > 1 ORDER BY id',
    'DELETE FROM part WHERE id=[1]',
);
$trial->trap('set operation', 'id FROM shelf WHERE id < 3 EXCEPT SELECT id FROM part', 'DELETE FROM part WHERE id=[2]');
$trial->trap(
    'grouping',
    's.id, COUNT(p.id) FROM shelf s JOIN part p ON p.shelf_id=s.id WHERE s.id=[1] GROUP BY s.id',
    'DELETE FROM part WHERE id=[2]',
);
$trial->trap(
    'another column under the name of the key',
    "shelf_id AS id, qty FROM part WHERE sku=['bolt']",
    'UPDATE part SET qty=8 WHERE id=[7]',
);

$trial->reset();
$db = $trial->schema->database();
$found = function () use ($db): int {
    $db->query('SELECT SQL_CALC_FOUND_ROWS id FROM part ORDER BY id LIMIT 1');

    return $db->query('SELECT FOUND_ROWS() AS n')[0]['n'];
};
$before = max($found(), $found(), $found());
$trial->write('DELETE FROM part WHERE id=7');
echo "found rows: $before -> {$found()}\n";
?>
--EXPECT--
enters the result: 1 -> 2
order by position: 7,7 -> 2,9
order by alias: 7,7 -> 2,9
HAVING: 7,7 -> 2,9 7,7
offset: 2 -> 7
outer join: 3,NULL -> 2,NULL 3,NULL
aggregate: 1,12 -> 1,13
window: 1,12 -> 1,5
subquery: 1,12 -> 1,13
derived table: 2 -> 2 7
set operation: no row -> 2
grouping: 1,2 -> 1,1
another column under the name of the key: 2,7 -> 2,8
found rows: 3 -> 2
