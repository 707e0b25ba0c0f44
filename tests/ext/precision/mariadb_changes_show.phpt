--TEST--
MariaDB's own ways to change rows show
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';

Harness\DatabaseFiles::isMariaDb() || exit('skip needs MariaDB');
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/Trial.inc';

use Tests\Trial;

$trial = new Trial();
$trial->trap('RETURNING reports no rows', 'qty FROM part WHERE id=[7]', 'DELETE FROM part WHERE id=[7] RETURNING id');
$trial->table('(id INT PRIMARY KEY, v INT) WITH SYSTEM VERSIONING', '(1, 1)');
$trial->reset();
$db = $trial->schema->database();
$read = fn () => $db->query('SELECT row_start FROM t WHERE id = 1');
$before = [$read(), $read(), $read()][2];
$trial->write('UPDATE t SET v = 2');
echo 'the hidden columns of a versioned table: ', $read() === $before ? 'WRONG' : 'changed', "\n";
?>
--EXPECT--
RETURNING reports no rows: 7 -> no row
the hidden columns of a versioned table: changed
