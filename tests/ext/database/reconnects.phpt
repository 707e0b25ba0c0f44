--TEST--
An idle connection that died is replaced in silence, unless something was lost with it
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Wait;
use Tests\Fixture;

use function Tests\{errorOf, show, showError, warm};

use const Tests\READ;

$schema = Fixture::schema();
$third = 'SELECT qty / 3 AS third FROM item WHERE id = 3';
$connect = function (string ...$statements) use ($schema) {
    $db = $schema->database();
    [['id' => $id]] = $db->query('SELECT CONNECTION_ID() AS id');
    array_map($db->execute(...), $statements);
    $schema->sql("KILL $id");
    Wait::until(fn () => !$schema->sql("SELECT 1 FROM information_schema.PROCESSLIST WHERE id = $id"));

    return $db;
};

show('a read', $connect()->query(READ));
show('a write', $connect('BEGIN', 'COMMIT')->execute('UPDATE item SET qty = qty + 1 WHERE id = 1'), $schema->sql(READ));

$states = [
    'BEGIN', 'SET div_precision_increment = 1', 'USE test', 'CREATE TEMPORARY TABLE t (id INT)', 'DO @a := 1',
    'LOCK TABLES item WRITE', "DO GET_LOCK('a', 0)",
];
foreach ($states as $state) {
    $db = $connect($state);
    show($state, errorOf(fn () => $db->execute('DELETE FROM item')), warm(fn () => $db->query($third)));
}

// What the old connection said about quoting must not be believed of the new one.
[['mode' => $mode]] = $schema->sql('SELECT @@GLOBAL.sql_mode AS mode');
$schema->sql("SET GLOBAL sql_mode = 'NO_BACKSLASH_ESCAPES'");
$db = $connect("DO '\\'");
$schema->sql('SET GLOBAL sql_mode = ?', [$mode]);
show('quoting', $db->query('SELECT ? AS a FOR UPDATE', ["\\' -- "]));

showError(fn () => $connect('INSERT INTO item (qty) VALUES (1)')->query('SELECT LAST_INSERT_ID()'));
?>
--EXPECTF--
a read: [{"qty":5}]
a write: 1 [{"qty":6}]
BEGIN: 2006 [{"third":"2.3333"}]
SET div_precision_increment = 1: 2006 [{"third":"2.3333"}]
USE test: 2006 [{"third":"2.3333"}]
CREATE TEMPORARY TABLE t (id INT): 2006 [{"third":"2.3333"}]
DO @a := 1: 2006 [{"third":"2.3333"}]
LOCK TABLES item WRITE: 2006 [{"third":"2.3333"}]
DO GET_LOCK('a', 0): 2006 [{"third":"2.3333"}]
quoting: [{"a":"\\' -- "}]
DatabaseException 2006 HY000: The connection to MySQL is gone, %s; the statement was not sent
