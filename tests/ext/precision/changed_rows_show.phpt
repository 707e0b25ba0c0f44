--TEST--
A write shows in every read whose rows it changes, however either names them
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
    'moves to another parent',
    'COUNT(*) FROM part WHERE shelf_id=[1]',
    'UPDATE part SET shelf_id=[2] WHERE id=[1]',
);
$trial->trap('the key changes', 'qty FROM part WHERE id=[9]', 'UPDATE part SET id=[9] WHERE id=[7]');
$trial->trap('case and accents', "qty FROM part WHERE sku=['CAFÉ']", "UPDATE part SET qty=6 WHERE sku=['cafe']");
$trial->trap('ENUM by number', "COUNT(*) FROM part WHERE size=['M']", 'UPDATE part SET size=[2] WHERE id=[1]');
$trial->trap('trailing spaces', "qty FROM part WHERE sku=['bolt  ']", "UPDATE part SET qty=8 WHERE sku=['bolt']");
$trial->trap('a string as a number', "qty FROM part WHERE id=['07']", 'UPDATE part SET qty=8 WHERE id=[7]');
$trial->trap('a number as a string', "qty FROM part WHERE sku=['07']", 'UPDATE IGNORE part SET qty=8 WHERE sku=[7]');
$trial->trap('a generated id', 'sku FROM part WHERE id=[8]', "INSERT INTO part (id,sku) VALUES ([0],['new'])");
$trial->trap(
    'generated ids',
    'sku FROM part WHERE id=[51]',
    "INSERT INTO part (id,sku) VALUES (NULL,'a'),([50],'b'),(NULL,'c')",
);
$trial->trap(
    'upsert by another key',
    'qty FROM part WHERE id=[7]',
    "INSERT INTO part (id,sku) VALUES ([50],['bolt']) ON DUPLICATE KEY UPDATE qty=9",
);
$trial->trap('REPLACE removes two', 'qty FROM part WHERE id=[7]', "REPLACE INTO part (id,sku) VALUES ([1],['bolt'])");
$trial->trap(
    'anti-join',
    'COUNT(*) FROM shelf s LEFT JOIN part p ON p.shelf_id=s.id WHERE p.id IS NULL',
    'INSERT INTO part (id,shelf_id) VALUES ([9],[3])',
);
$trial->trap(
    'self-join',
    'SUM(b.qty) FROM part a JOIN part b USING (shelf_id) WHERE a.id=[1]',
    'UPDATE part SET qty=4 WHERE id=[2]',
);
$trial->trap(
    'precedence',
    'COUNT(*) FROM part WHERE id=[1] AND qty=[5] OR qty=[9]',
    'UPDATE part SET qty=[9] WHERE id=[7]',
);
$trial->trap(
    'OR over two columns',
    'SUM(qty) FROM part WHERE id=[1] OR shelf_id=[2]',
    'UPDATE part SET qty=8 WHERE id=[7]',
);
$trial->trap(
    'ON does not filter the left table',
    'SUM(p.qty) FROM part p LEFT JOIN shelf s ON p.id=[1] AND s.id=1',
    'UPDATE part SET qty=8 WHERE id=[7]',
);
$trial->trap(
    'cascade to NULL',
    'SUM(qty) FROM part WHERE shelf_id IS NULL OR shelf_id=[1]',
    'DELETE FROM shelf WHERE id=[2]',
);
$trial->trap(
    'stored is not as written',
    'COUNT(*) FROM part WHERE qty=[3]',
    'INSERT INTO part (id,qty) VALUES (9,[2.6])',
);
$trial->trap('a default', 'COUNT(*) FROM part WHERE qty=[0]', 'INSERT INTO part (id) VALUES ([9])');
$trial->trap('a generated column', 'worth FROM part WHERE id=[1]', 'UPDATE part SET qty=6 WHERE id=[1]');
$trial->trap('ON UPDATE', "COUNT(*) FROM part WHERE touched>'2021-01-01'", 'UPDATE part SET qty=6 WHERE id=[1]');
$trial->trap('_rowid', 'qty FROM part WHERE _rowid=[9]', 'UPDATE part SET id=[9] WHERE id=[7]');
$trial->trap('_rowid set', 'qty FROM part WHERE id=[9]', 'UPDATE part SET _rowid=[9] WHERE id=[7]');
$trial->trap(
    'a generated id that is taken',
    "qty FROM part WHERE sku=['bolt']",
    "SET insert_id=3+4; INSERT INTO part (sku) VALUES (['new']) ON DUPLICATE KEY UPDATE qty=9",
);
?>
--EXPECT--
moves to another parent: 2 -> 1
the key changes: no row -> 7
case and accents: 5 -> 6
ENUM by number: 0 -> 1
trailing spaces: 7 -> 8
a string as a number: 7 -> 8
a number as a string: 0 -> 8
a generated id: no row -> new
generated ids: no row -> c
upsert by another key: 7 -> 9
REPLACE removes two: 7 -> no row
anti-join: 1 -> 0
self-join: 5 -> 9
precedence: 1 -> 2
OR over two columns: 12 -> 13
ON does not filter the left table: 12 -> 13
cascade to NULL: 5 -> 12
stored is not as written: 0 -> 1
a default: 1 -> 2
a generated column: 7.50 -> 9.00
ON UPDATE: 0 -> 1
_rowid: no row -> 7
_rowid set: no row -> 7
a generated id that is taken: 7 -> 9
