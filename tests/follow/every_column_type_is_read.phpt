--TEST--
Rows with every type of column are read to their end, also compressed, and a huge statement widens to its table
--SKIPIF--
<?php
require __DIR__ . '/../../harness/autoload.php';
echo Harness\Programs::usesStockMemcached() ? 'skip stock memcached keeps no log' : '';
?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{DatabaseFiles, Following, Time};

Time::control();
$text = "REPEAT('é', 100)";
$values = [
    'TINYINT' => -1, 'SMALLINT' => -2, 'MEDIUMINT' => -3, 'INT' => -4, 'BIGINT' => -5, 'FLOAT' => 1.5, 'DOUBLE' => 2.5,
    'DECIMAL(65,30)' => 3.5, 'DECIMAL(10,0)' => 4, 'BIT(1)' => 1, 'BIT(17)' => 5, 'YEAR' => 2020,
    'DATE' => 'NOW()', 'TIME' => 'NOW()', 'TIME(1)' => 'NOW()', 'DATETIME' => 'NOW()', 'DATETIME(4)' => 'NOW()',
    'TIMESTAMP NULL' => 'NOW()', 'TIMESTAMP(5) NULL' => 'NOW()', "ENUM('a', 'b')" => 2, "SET('a', 'b')" => 3,
    'CHAR(3)' => "'a'", 'CHAR(255)' => $text, 'BINARY(4)' => "'a'", 'VARCHAR(63)' => "'a'", 'VARCHAR(200)' => $text,
    'VARBINARY(255)' => $text, 'TINYBLOB' => $text, 'TEXT' => $text, 'MEDIUMTEXT' => $text, 'LONGBLOB' => $text,
    'VARCHAR(9) CHARSET utf16' => "'a'", 'JSON' => "'[1]'", 'POINT' => 'POINT(1, 2)', 'INT AS (c3 + 1)' => 'DEFAULT',
    ...(DatabaseFiles::isMariaDb() ? [
        'INET6' => "'::1'", 'UUID' => 'UUID()', 'TEXT COMPRESSED' => $text, 'VARCHAR(255) COMPRESSED' => $text,
    ] : []),
];
$columns = implode(', ', array_map(fn ($type, $at) => "c$at $type", array_keys($values), range(0, count($values) - 1)));
$row = fn (int $id) => '(' . implode(', ', $values) . ", JSON_OBJECT('n', 0, 'text', $text), $id, 0)";
$following = new Following(
    "CREATE TABLE wide ($columns, body JSON, id MEDIUMINT UNSIGNED PRIMARY KEY, qty INT);
    CREATE TABLE tall (id INT); CREATE TABLE digit (n INT);
    INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
    ['log-bin-compress-min-len=10', 'binlog-row-value-options=PARTIAL_JSON', 'innodb-strict-mode=0'],
);
$sql = $following->schema->sql(...);
$reads = [
    'inserted' => 'SELECT qty FROM wide WHERE id = 16000000',
    'deleted' => 'SELECT qty FROM wide WHERE id = 1',
    'edited' => 'SELECT body FROM wide WHERE id = 2',
    'beside the edit' => 'SELECT qty, c21, c32 FROM wide WHERE id = 2',
    'another row' => 'SELECT qty FROM wide WHERE id = 3',
    'beside 10,000 rows' => 'SELECT id FROM tall WHERE id = 0',
    'another table' => 'SELECT n FROM digit',
];
$compress = DatabaseFiles::isMariaDb() ? 'SET GLOBAL log_bin_compress = 1' : 'SET binlog_transaction_compression = 1';
foreach (['DO 1', $compress] as $setting) {
    $sql("$setting; DELETE FROM wide; INSERT INTO wide VALUES {$row(1)}, {$row(2)}; INSERT INTO tall VALUES (1)");
    $outcomes = $following->outcomes($reads, fn () => $sql("INSERT INTO wide VALUES {$row(16000000)};
        DELETE FROM wide WHERE id = 1; UPDATE wide SET body = JSON_SET(body, '$.n', 1) WHERE id = 2;
        INSERT INTO tall SELECT 1 FROM digit a, digit b, digit c, digit d"));
    echo 'hits: ', implode(', ', array_keys($outcomes, 'hit'));
    echo '; misses: ', implode(', ', array_keys($outcomes, 'miss')), "\n";
}
?>
--EXPECT--
hits: beside the edit, another row, another table; misses: inserted, deleted, edited, beside 10,000 rows
hits: beside the edit, another row, another table; misses: inserted, deleted, edited, beside 10,000 rows
