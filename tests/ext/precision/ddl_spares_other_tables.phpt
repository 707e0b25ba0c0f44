--TEST--
DDL invalidates the tables that it touches and what depends on them, and no other table or tenant
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/Trial.inc';

use Harness\Schema;
use Tests\Trial;

use function Tests\warm;

$trial = new Trial(Trial::PARTS . 'CREATE TABLE other (id INT); CREATE VIEW labels AS SELECT label FROM shelf');
Schema::create(Trial::PARTS, 'tenant');
$trial->isBrief = true;
$trial->spare('a table that exists', '* FROM part', 'CREATE TABLE IF NOT EXISTS shelf (id INT)');
$trial->spare('another table', '* FROM part', 'ALTER TABLE other ADD x INT');
$trial->spare('a new table', '* FROM part', 'CREATE TABLE new (id INT); RENAME TABLE new TO newer; DROP TABLE newer');
$trial->spare('another tenant', '* FROM part', 'ALTER TABLE tenant.part ADD x INT; TRUNCATE tenant.part');
$trial->trap('its own table', '* FROM shelf WHERE id=1', 'ALTER TABLE shelf ADD x INT DEFAULT 4');
$trial->schema->sql('ALTER TABLE shelf DROP x');
$trial->trap(
    'the table of a view',
    'MIN(label) FROM labels',
    "ALTER TABLE shelf RENAME COLUMN label TO old, ADD label VARCHAR(20) DEFAULT 'none'",
);
$trial->schema->sql('ALTER TABLE shelf DROP old');
$trial->trap('a view', 'COUNT(*) FROM labels', 'ALTER VIEW labels AS SELECT label FROM shelf WHERE id=1');

// The writer knows shelf before the key comes, and must learn that shelf has a new child.
$trial->table('(id INT)', '(3)');
$trial->reset();
$db = $trial->schema->database();
$count = fn () => $db->query('SELECT COUNT(*) AS n FROM t WHERE id = 3')[0]['n'];
$trial->write('DELETE FROM shelf WHERE id = 2');
$db->execute('ALTER TABLE t ADD FOREIGN KEY (id) REFERENCES shelf (id) ON DELETE CASCADE');
$before = warm($count);
$trial->write('DELETE FROM shelf WHERE id = 3');
echo "a new foreign key: $before -> {$count()}\n";

// Likewise that an upsert can now meet another row.
$trial->table('(id INT PRIMARY KEY, sku INT, v INT)', '(1, 1, 1)');
$trial->reset();
$value = fn () => $db->query('SELECT v FROM t WHERE id = 1')[0]['v'];
$trial->write('INSERT INTO t VALUES (2, 2, 2) ON DUPLICATE KEY UPDATE v = 2');
$db->execute('ALTER TABLE t ADD UNIQUE (sku)');
$before = warm($value);
$trial->write('INSERT INTO t VALUES (3, 1, 2) ON DUPLICATE KEY UPDATE v = 2');
echo "a new unique key: $before -> {$value()}\n";
?>
--EXPECT--
a table that exists: hit
another table: hit
a new table: hit
another tenant: hit
its own table: 1,north -> 1,north,4
the table of a view: east -> none
a view: 3 -> 1
a new foreign key: 1 -> 0
a new unique key: 1 -> 2
