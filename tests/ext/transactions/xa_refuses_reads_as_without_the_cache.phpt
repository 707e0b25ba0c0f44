--TEST--
A read fails after XA END, though its result is cached
--INI--
selectcache.mysqlnd=all
selectcache.transactions=1
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function SelectCache\uncached;
use function Tests\{errorOf, expect, show, warm};

use const Tests\READ;

Fixture::eachDoor(function (Fixture $test, Door $door): void {
    $door->execute('SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED');
    $read = fn () => errorOf(fn () => $door->query(READ));
    foreach (["XA END 'x'", 'CALL finish()'] as $ending) {
        $test->warm();
        $door->execute("XA START 'x'");
        $door->execute("UPDATE shelf SET label = CONCAT(label, '!')");
        $door->execute($ending);
        show($ending, $read());
        $door->execute("XA PREPARE 'x'");
        // MySQL parts a prepared transaction from its connection.
        expect(uncached($read), $read(), 'after XA PREPARE');
        $door->execute("XA ROLLBACK 'x'");
        show('cached afterwards', $test->caches());
    }
}, "CREATE PROCEDURE finish() XA END 'x'");

$pdo = Fixture::schema()->pdo();
$pdo->exec('SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED');
warm(fn () => $pdo->query(READ)->fetchAll());
$pdo->exec("XA START 'y'; XA END 'y'; DO 1");
show('among several statements', errorOf(fn () => $pdo->query(READ)));
?>
--EXPECT--
XA END 'x': 1399
cached afterwards: true
CALL finish(): 1399
cached afterwards: true
among several statements: 1399
