--TEST--
Whatever statement commits a transaction, explicitly or not, rows cached before it are dropped
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\{errorOf, show};

use const Tests\READ;

// Each is: what opens the transaction, what commits it, and what tidies up.
$ways = [
    'COMMIT' => ['START TRANSACTION', ['/* now */ commit work'], null],
    'AND CHAIN' => ['BEGIN', ['COMMIT AND CHAIN'], 'ROLLBACK'],
    'second BEGIN' => ['BEGIN', ['BEGIN'], 'ROLLBACK'],
    'savepoint' => ['BEGIN', ['SAVEPOINT a', 'DELETE FROM item', 'ROLLBACK TO a', 'COMMIT'], null],
    'after an error' => ['BEGIN', ['INSERT INTO item (id) VALUES (1)', 'COMMIT'], null],
    'autocommit off' => ['SET autocommit = 0', ['COMMIT'], 'SET autocommit = 1'],
    'autocommit on again' => ['SET autocommit = 0', ['SET autocommit = 1'], null],
    'DDL' => ['BEGIN', ['DROP VIEW IF EXISTS absent'], null],
    'failed DDL' => ['BEGIN', ['CREATE TABLE shelf (id INT)'], null],
    'TRUNCATE' => ['BEGIN', ['TRUNCATE spare'], null],
    'ANALYZE' => ['BEGIN', ['ANALYZE TABLE spare'], null],
    'LOCK TABLES' => ['BEGIN', ['LOCK TABLES shelf READ'], 'UNLOCK TABLES'],
    'CALL' => ['BEGIN', ['CALL finish()'], null],
    'XA' => ["XA START 'x'", ["XA END 'x'", "XA PREPARE 'x'", "XA COMMIT 'x'"], null],
];
Fixture::eachDoor(function (Fixture $test) use ($ways) {
    $qty = 5;
    foreach ($ways as $name => [$begin, $commits, $tidy]) {
        $writer = $test->open();
        $writer->execute($begin);
        $writer->execute('UPDATE item SET qty = qty + 1 WHERE id = 1');
        $before = $test->warm();
        array_map(fn ($sql) => errorOf(fn () => $writer->execute($sql)), $commits);
        show($name, $before - $qty, $test->door->value(READ) - $qty++);
        $tidy && $writer->execute($tidy);
    }
}, 'CREATE TABLE spare (id INT) ENGINE = MEMORY; CREATE PROCEDURE finish() COMMIT');
?>
--EXPECT--
COMMIT: 0 1
AND CHAIN: 0 1
second BEGIN: 0 1
savepoint: 0 1
after an error: 0 1
autocommit off: 0 1
autocommit on again: 0 1
DDL: 0 1
failed DDL: 0 1
TRUNCATE: 0 1
ANALYZE: 0 1
LOCK TABLES: 0 1
CALL: 0 1
XA: 0 1
