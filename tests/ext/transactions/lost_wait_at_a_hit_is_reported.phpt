--TEST--
If opening the snapshot for a hit loses a deadlock or is killed, the read fails as it would have
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';
?>
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
selectcache.transactions=1
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\PhpProcess;
use Tests\Fixture;

use function Tests\{awaitTableLock, doors, errorOf, otherProcess, show, warm, write};

use const Tests\READ;

const HIT = 'SELECT qty FROM archive WHERE id = 1';
const LOCK = 'LOCK TABLES archive WRITE, item WRITE';

$schema = Fixture::schema('CREATE TABLE archive AS SELECT * FROM item');
$outside = PhpProcess::withoutExtension();

foreach (doors($schema) as $name => $door) {
    warm(fn () => [$door->value(HIT), $door->value(READ)]);
    $door->query('BEGIN');
    $door->execute(write(9));
    $outside->begin('(new PDO(...$login))->exec($sql);', ['login' => $schema->login(), 'sql' => LOCK]);
    awaitTableLock($schema);
    $error = errorOf(fn () => $door->value(HIT));
    $outside->finish();
    show("$name, deadlock", $error, $door->value(READ), $door->value(HIT));

    $reader = otherProcess($name, $schema->login());
    $reader->run('array_map($door->query(...), [$sql, $sql, "SET autocommit = 0"]);', ['sql' => HIT]);
    $outside->run('$locker = new PDO(...$login); $locker->exec($sql);');
    $reader->begin('try { $door->query($sql); } catch (Exception $error) { return $door::errorCode($error); }');
    $schema->sql('KILL QUERY ' . awaitTableLock($schema));
    show('KILL QUERY', $reader->finish());
    $outside->run('$locker = null;');
    $reader->stop();
}
?>
--EXPECT--
Database, deadlock: 1213 5 5
KILL QUERY: 1317
PDO emulated, deadlock: 1213 5 5
KILL QUERY: 1317
PDO native, deadlock: 1213 5 5
KILL QUERY: 1317
mysqli query, deadlock: 1213 5 5
KILL QUERY: 1317
mysqli prepared, deadlock: 1213 5 5
KILL QUERY: 1317
