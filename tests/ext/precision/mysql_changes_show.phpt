--TEST--
MySQL's own ways to reach another row show
--SKIPIF--
<?php

require __DIR__ . '/skip_without_journals.inc';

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
?>
--EXPECT--
an expression key: 1 -> 2
no id is left: 1 -> 2
