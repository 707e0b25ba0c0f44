--TEST--
MySQL's own ways to reach another row show
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';

Harness\DatabaseFiles::isMariaDb() && exit('skip needs MySQL');
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/Trial.inc';

use Tests\Trial;

$trial = new Trial('', '');
$trial->table('(id INT, v INT, UNIQUE ((id % 10)))', '(1, 1)');
$trial->trap(
    'an expression key',
    'v FROM t WHERE id=[1]',
    'INSERT INTO t VALUES ([11], 0) ON DUPLICATE KEY UPDATE v=2',
);
$trial->table('(id TINYINT AUTO_INCREMENT PRIMARY KEY, sku INT UNIQUE, v INT)', '(127, 1, 1)');
$trial->trap('no id is left', 'v FROM t WHERE sku=[1]', 'INSERT INTO t (sku) VALUES ([2]) ON DUPLICATE KEY UPDATE v=2');
$trial->table('(id INT NOT NULL, v INT)', '(7, 1)');
$trial->writerSession = "SET sql_mode = ''";
foreach (['id FROM t WHERE id=[7] GROUP BY ROLLUP(id)', '7 AS n FROM t GROUP BY ROLLUP(n)'] as $query) {
    $trial->trap('ROLLUP adds a row', 'COUNT(*) FROM t WHERE id=[0]', "INSERT INTO t (id) SELECT $query");
}
$trial->trap(
    'and so does WITH ROLLUP',
    'COUNT(*) FROM t WHERE id=[0]',
    'INSERT INTO t (id) SELECT id FROM t WHERE id=[7] GROUP BY id WITH ROLLUP',
);
$trial->trap('a total of other rows', 'id, SUM(v) FROM t GROUP BY ROLLUP(id) HAVING id IS NULL', 'UPDATE t SET v=2');
?>
--EXPECT--
an expression key: 1 -> 2
no id is left: 1 -> 2
ROLLUP adds a row: 0 -> 1
ROLLUP adds a row: 0 -> 1
and so does WITH ROLLUP: 0 -> 1
a total of other rows: NULL,1 -> NULL,2
