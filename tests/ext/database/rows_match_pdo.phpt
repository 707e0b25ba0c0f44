--TEST--
Every column type and odd column name gives PDO's rows: on a miss, from a server, shared, and bypassed
--EXTENSIONS--
pdo_mysql
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\PhpProcess;
use Tests\Fixture;

use function SelectCache\uncached;
use function Tests\{errorOf, show, warm};

use const Tests\READ;

$columns = [
    'TINYINT' => [-128, 127], 'TINYINT UNSIGNED' => [0, 255], 'SMALLINT' => [-32768, 1], 'MEDIUMINT' => [-1, 8388607],
    'INT' => [-2147483648, 0], 'INT UNSIGNED' => [4294967295, 1], 'INT(5) ZEROFILL' => [42, 1234567],
    'BIGINT' => [PHP_INT_MIN, PHP_INT_MAX], 'BIGINT(19)' => [2 ** 61 - 2, 2 ** 61 - 1], 'BOOL' => ['TRUE', 'FALSE'],
    'BIGINT UNSIGNED' => ['9223372036854775808', PHP_INT_MAX], 'BIGINT ZEROFILL' => ['18446744073709551615', 0],
    'DECIMAL(10,3)' => [-1.5, 0], 'DECIMAL(5,0) ZEROFILL' => [7, 0], 'FLOAT' => [0.1, -3.4e38],
    'FLOAT(7,2) ZEROFILL' => [1.25, 0], 'DOUBLE' => ['0.30000000000000004', '-5e-324'], 'DOUBLE(9,3)' => [1, -2.5],
    'BIT(1)' => [0, 1], 'BIT(17)' => [65537, 48], 'BIT(64)' => ['18446744073709551615', PHP_INT_MAX],
    'YEAR' => [2024, 0], 'DATE' => ["'2024-02-29'", "'1000-01-01'"], 'TIME(3)' => ["'-838:59:59'", "'1:2:3.4'"],
    'DATETIME(6)' => ["'2024-01-02 03:04:05.000006'", "'9999-12-31'"], 'TIMESTAMP' => ["'2001-02-03'", 'NULL'],
    'CHAR(3)' => ["'a'", "''"], 'VARCHAR(9)' => ["'é😀 '", "'12'"], 'TEXT' => ["REPEAT('x', 40000)", "'\\0'"],
    'BINARY(3)' => ["x'00'", "x'ffffff'"], 'BLOB' => ["x'00ff80'", "''"], "ENUM('a','1')" => ["'a'", "'1'"],
    "SET('a','b')" => ["'a,b'", "''"], 'JSON' => ["'{\"a\": [1]}'", "'null'"], 'POINT' => ['POINT(1, 2)', 'NULL'],
];
$definitions = array_map(fn ($type) => "`$type` $type NULL", array_keys($columns));
$schema = Fixture::schema(sprintf(
    'CREATE TABLE every (%s); INSERT INTO every VALUES (%s), (%s); INSERT INTO every VALUES ()',
    implode(', ', $definitions),
    implode(', ', array_column($columns, 0)),
    implode(', ', array_column($columns, 1)),
));
$db = $schema->database();
$pdo = $schema->pdo();

$queries = [
    'SELECT * FROM every',
    'SELECT SUM(qty), AVG(qty), COUNT(*), MAX(qty) + 0.5e0, NULL, 1 = 1, -0e0, ~0, 0x41, 1e100 FROM item',
    'SELECT MAX(`BIT(17)`), MIN(`YEAR`), MAX(`INT(5) ZEROFILL`), YEAR(MAX(`DATE`)) FROM every',
    'SELECT i.id, i.qty, s.id, s.label, i.qty + 1 AS label FROM item i JOIN shelf s ON s.id = i.shelf_id ORDER BY i.id',
    'SELECT id AS `0`, label AS `1` FROM shelf',
    "SELECT 7, label AS `-3`, id AS `07`, label AS `7`, '', id AS Id, id AS `é` FROM shelf",
    'SELECT * FROM item WHERE id = 0',
    "SELECT 'a\\0b', 'c\0d', CONCAT('e\0f') FROM shelf",
    'SELECT a.id, b.qty FROM item a, item b, item c, item d ORDER BY 1, 2',
    // Short strings that repeat, or differ only in their length or one byte.
    "SELECT REPEAT('\\0', a.id * b.id), RPAD(c.id, a.id + 6, 'x') AS x, LPAD(d.id, b.id + 6, 'x') AS x, "
        . "LPAD(c.id, b.id + 6, 'x'), CONCAT(a.id, b.id, c.id, d.id) AS n "
        . 'FROM item a, item b, item c, item d ORDER BY n',
];
$other = PhpProcess::start();
foreach ($queries as $sql) {
    $results = [$db->query($sql), warm(fn () => $db->query($sql)), $db->query($sql)];
    $results[] = uncached(fn () => $db->query($sql));
    $results[] = $other->run(
        'return (new SelectCache\Database(...$login))->query($sql)',
        ['login' => $schema->login(), 'sql' => $sql],
    );
    $expected = serialize($pdo->query($sql)->fetchAll(PDO::FETCH_ASSOC));
    show('rows', count($results[0]), array_diff(array_map(serialize(...), $results), [$expected]));
}

$db->execute('SET character_set_results = utf16');
show('names in UTF-16', errorOf(fn () => $db->query(READ)));
?>
--EXPECT--
rows: 3 []
rows: 1 []
rows: 1 []
rows: 3 []
rows: 2 []
rows: 2 []
rows: 0 []
rows: 2 []
rows: 81 []
rows: 81 []
names in UTF-16: 2019
