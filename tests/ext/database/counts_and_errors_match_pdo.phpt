--TEST--
Affected rows, insert ids, error numbers, SQLSTATEs and messages are PDO's
--EXTENSIONS--
pdo_mysql
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use SelectCache\DatabaseException;
use Tests\Fixture;

use function Tests\{errorOf, show};

use const Tests\READ;

$db = Fixture::schema(name: 'ours')->database();
$pdo = Fixture::schema(name: 'pdos')->pdo();

$statements = [
    'INSERT INTO item (qty) VALUES (1), (2)',
    'INSERT IGNORE INTO item (id) VALUES (1)',
    'INSERT INTO item (id, qty) VALUES (1, 9) ON DUPLICATE KEY UPDATE qty = 9',
    'REPLACE INTO item (id) VALUES (2)',
    'INSERT INTO item (id) VALUES (1)',
    'UPDATE item SET qty = 7 WHERE id IN (1, 3)',
    'DELETE FROM item WHERE id > 3',
    'SELECT * FROM item',
    'SELECT nothing FROM item',
    'SELECT (SELECT id FROM shelf WHERE id <= item.id) FROM item',
    'SELEKT',
];
foreach ($statements as $sql) {
    try {
        $ours = [$db->execute($sql), $db->lastInsertId()];
    } catch (DatabaseException $error) {
        $ours = [$error->sqlState, $error->getCode(), $error->getMessage()];
    }
    try {
        $theirs = [$pdo->query($sql)->rowCount(), $pdo->lastInsertId()];
    } catch (PDOException $error) {
        $theirs = $error->errorInfo;
    }
    show(strtok($sql, ' '), array_slice($ours, 0, 2), $ours === $theirs);
}

echo "An error is not cached, and an id outlasts the statements that insert nothing\n";
$absent = fn () => $db->query('SELECT * FROM absent');
show('twice', errorOf($absent), errorOf($absent));
show('query() of a write', $db->transaction(fn () => $db->query('INSERT INTO item (id) VALUES (40)')));
$db->query(READ);
show('id', $db->lastInsertId());

echo "An empty statement is not the one before it\n";
$db->execute('DO 1');
show('error', errorOf(fn () => $db->execute('')));
?>
--EXPECT--
INSERT: [2,"4"] true
INSERT: [0,"0"] true
INSERT: [2,"1"] true
REPLACE: [2,"2"] true
INSERT: ["23000",1062] true
UPDATE: [1,"0"] true
DELETE: [2,"0"] true
SELECT: [3,"0"] true
SELECT: ["42S22",1054] true
SELECT: ["21000",1242] true
SELEKT: ["42000",1064] true
An error is not cached, and an id outlasts the statements that insert nothing
twice: 1146 1146
query() of a write: []
id: "40"
An empty statement is not the one before it
error: 1065
