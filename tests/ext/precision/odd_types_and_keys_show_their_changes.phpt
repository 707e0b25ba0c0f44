--TEST--
Values that are equal only to the server, and keys, engines and triggers that reach other rows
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

$trial = new Trial('', '');
$trial->writerSession = "SET sql_mode = ''";

$trial->table('(id TINYINT PRIMARY KEY, v INT)', '(1, 1)');
$trial->trap('out of range', 'v FROM t WHERE id=[127]', 'INSERT INTO t VALUES ([300], 2)');
$trial->table('(id INT(4) ZEROFILL PRIMARY KEY, v INT)', '(7, 1)');
$trial->trap('ZEROFILL', 'id, v FROM t', 'UPDATE t SET v=2 WHERE id=[7]');
$trial->table('(id BIGINT PRIMARY KEY, v INT)', '(9007199254740993, 1)');
$trial->trap('a double', 'v FROM t WHERE id=[9007199254740993]', 'UPDATE t SET v=2 WHERE id+0e0=[9007199254740992]');
$trial->trap('past 2^53', "v FROM t WHERE id=['9007199254740993']", 'UPDATE t SET v=2 WHERE id=[9007199254740993]');
$trial->table('(id BINARY(3) PRIMARY KEY, v INT)', "('b', 1)");
$trial->trap('padded with NULs', "v FROM t WHERE id=['a\\0\\0']", "INSERT INTO t VALUES (['a'], 2)");
$trial->table("(id INT PRIMARY KEY, e ENUM('open', 'done') COLLATE utf8mb4_bin, KEY (e))", "(1, 'open')");
// Only MySQL finds the row.
$trial->spare('a word that an ENUM lacks', "id FROM t WHERE e=['OPEN']", "INSERT INTO t VALUES ([2], ['late'])");
$trial->table('(id VARCHAR(3) PRIMARY KEY, v INT)', "('b', 1)");
$trial->trap('cut short', "v FROM t WHERE id=['abc']", "INSERT INTO t VALUES (['abcd'], 2)");
$trial->table('(id VARCHAR(3) COLLATE utf8mb4_roman_ci PRIMARY KEY, v INT)', "('u', 1)");
$trial->trap('u is v', "v FROM t WHERE id=['u']", "UPDATE t SET v=2 WHERE id=['v']");
$trial->table('(id VARCHAR(3) COLLATE utf8mb4_unicode_ci PRIMARY KEY, v INT)', "('ß', 1)");
$trial->trap('a shown key that equals ASCII', 'id, v FROM t', "UPDATE t SET v=2 WHERE id=['ss']");
$trial->readerSession = 'SET character_set_results = ascii';
$trial->trap('a shown key that was lost', 'id, v FROM t', "UPDATE t SET v=2 WHERE id=['ss']");
$trial->table('(id VARCHAR(3) COLLATE utf8mb4_general_ci PRIMARY KEY, v INT)', "('ä', 1)");
$trial->readerSession = 'SET character_set_results = swe7';
$trial->trap('a shown key that looks like ASCII', 'id, v FROM t', "UPDATE t SET v=2 WHERE id=['a']");
$trial->table('(id VARBINARY(4) PRIMARY KEY, v INT)', "('\\0a', 1)");
$trial->readerSession = 'SET character_set_connection = utf16';
$trial->trap('bytes that are converted', "v FROM t WHERE id='a'", "UPDATE t SET v=2 WHERE id=['\\0a']");
$trial->readerSession = 'DO 1';

$trial->table('(id VARCHAR(9), v INT, UNIQUE (id(2)))', "('abc', 1)");
$trial->trap(
    'a prefix key',
    "v FROM t WHERE id=['abc']",
    "INSERT INTO t VALUES (['abd'], 0) ON DUPLICATE KEY UPDATE v=2",
);
$trial->table('(id INT PRIMARY KEY, v INT) ENGINE MyISAM', '(1, 1)');
$trial->trap('a failed insert keeps rows', 'v FROM t WHERE id=[2]', 'INSERT INTO t VALUES ([2], 2), ([1], 2)');
$trial->table('(id INT PRIMARY KEY, v TEXT, FULLTEXT (v)) ENGINE MyISAM', "(1, 'plum'), (2, 'pear'), (3, 'lime')");
$trial->trap(
    'MATCH weighs every row',
    "id FROM t WHERE id=[1] AND MATCH (v) AGAINST ('plum')",
    "UPDATE t SET v='plum' WHERE id=[2]",
);
$trial->table('(id INT, v INT) PARTITION BY HASH (id) PARTITIONS 2', '(1, 1)');
$trial->trap('a partition', 'v FROM t PARTITION (p0)', 'UPDATE t SET id=[2]');
$trial->table('(id INT PRIMARY KEY, v INT)', '(1, 1)');
$trial->schema->sql('CREATE TRIGGER moves BEFORE UPDATE ON t FOR EACH ROW SET NEW.id = 9');
$trial->trap('a trigger', 'v FROM t WHERE id=[9]', 'UPDATE t SET v=2 WHERE id=[1]');
?>
--EXPECT--
out of range: no row -> 2
ZEROFILL: 7,1 -> 7,2
a double: 1 -> 2
past 2^53: 1 -> 2
padded with NULs: no row -> 2
a word that an ENUM lacks: miss
cut short: no row -> 2
u is v: 1 -> 2
a shown key that equals ASCII: ß,1 -> ß,2
a shown key that was lost: ?,1 -> ?,2
a shown key that looks like ASCII: {,1 -> {,2
bytes that are converted: 1 -> 2
a prefix key: 1 -> 2
a failed insert keeps rows: no row -> 2
MATCH weighs every row: 1 -> no row
a partition: no row -> 1
a trigger: no row -> 2
