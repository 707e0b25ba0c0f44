--TEST--
If opening the snapshot for a hit loses a deadlock, the read fails as it would have, so no half transaction commits
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_journals.inc';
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

use function Tests\{doors, errorOf, show, warm, write};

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
    $isWaiting = fn () => $schema->sql("SELECT 1 FROM information_schema.PROCESSLIST WHERE STATE LIKE '%data lock'");
    Harness\Wait::until($isWaiting, 'the lock');
    $error = errorOf(fn () => $door->value(HIT));
    $outside->finish();
    show($name, $error, $door->value(READ), $door->value(HIT));
}
?>
--EXPECT--
Database: 1213 5 5
PDO emulated: 1213 5 5
PDO native: 1213 5 5
mysqli query: 1213 5 5
mysqli prepared: 1213 5 5
