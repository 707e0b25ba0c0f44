--TEST--
A BEGIN that waits for its first statement keeps a hidden SET TRANSACTION, and hides no error
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
selectcache.transactions=1
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\{errorOf, logToFile, show, write};

use const Tests\READ;

logToFile();
$schema = Fixture::schema(<<<'SQL'
    CREATE PROCEDURE forbid_writes() SET TRANSACTION READ ONLY;
    CREATE USER rationed IDENTIFIED BY 'secret' WITH MAX_QUERIES_PER_HOUR 30;
    GRANT ALL ON test.* TO rationed;
    SQL);

foreach (['Database', 'PDO emulated', 'mysqli query'] as $index => $name) {
    $schema->sql("CREATE TABLE unmet$index AS SELECT * FROM item");
    $door = Door::open($name, $schema->login());
    array_map($door->query(...), ['CALL forbid_writes()', 'BEGIN']);
    show("$name, a write after READ ONLY", errorOf(fn () => $door->execute("UPDATE unmet$index SET qty = 0")));

    $door = Door::open($name, $schema->login());
    $failed = errorOf(fn () => $door->query('SET STATEMENT nonsense = 1 FOR BEGIN')) > 0;
    show('a wrapped BEGIN fails at once, and leaves the connection', $failed, $door->value(READ));
}

$link = Door::open('mysqli query', $schema->login())->connection;
$link->begin_transaction();
errorOf(fn () => $link->prepare('SELECT nope FROM item'));
show('the error of a PREPARE', (int) $link->query('SHOW ERRORS')->fetch_assoc()['Code']);

$door = Door::open('mysqli query', [$schema->dsn, 'rationed', 'secret']);
array_map($door->query(...), [READ, 'BEGIN', 'COMMIT']);
errorOf(fn () => array_map($door->query(...), array_fill(0, 31, 'DO 1')));
$door->query('BEGIN');
show('a write after a refused BEGIN', errorOf(fn () => @$door->execute(write(9))), $schema->sql(READ)[0]['qty']);
echo strstr(file_get_contents(ini_get('error_log')), 'selectcache: ');
?>
--EXPECT--
Database, a write after READ ONLY: 1792
a wrapped BEGIN fails at once, and leaves the connection: true 5
PDO emulated, a write after READ ONLY: 1792
a wrapped BEGIN fails at once, and leaves the connection: true 5
mysqli query, a write after READ ONLY: 1792
a wrapped BEGIN fails at once, and leaves the connection: true 5
the error of a PREPARE: 1054
a write after a refused BEGIN: 2006 5
selectcache: the database refused a deferred statement with error 1226, so the connection was given up
