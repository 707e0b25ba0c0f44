--TEST--
Nothing is cached in a transaction, with autocommit off, under LOCK TABLES or READ UNCOMMITTED
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\{errorOf, show};

use const Tests\{READ, WRITE};

$states = [
    'BEGIN' => 'COMMIT',
    'SET autocommit = 0' => 'SET autocommit = 1',
    'LOCK TABLES item READ' => 'UNLOCK TABLES',
    'SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED'
        => 'SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ',
];
Fixture::eachDoor(function (Fixture $test, Door $door) use ($states) {
    foreach ($states as $enter => $leave) {
        $test->warm();
        $door->execute($enter);
        $inside = $test->caches();
        $door->execute($leave);
        show($enter, $inside, $test->caches());
    }

    $test->warm('SELECT label FROM shelf');
    $door->execute('LOCK TABLES item READ');
    show('a table that is not locked', errorOf(fn () => $door->value('SELECT label FROM shelf')));
    $door->execute('UNLOCK TABLES');

    $test->elsewhere('BEGIN');
    $test->elsewhere(WRITE);
    $test->warm();
    $door->execute('SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED');
    show('one dirty read', $door->value(READ), $door->value(READ));
    $test->elsewhere('ROLLBACK');
});
?>
--EXPECT--
BEGIN: false true
SET autocommit = 0: false true
LOCK TABLES item READ: false true
SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED: false true
a table that is not locked: 1100
one dirty read: 6 5
