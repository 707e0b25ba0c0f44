--TEST--
A SET TRANSACTION in a procedure, in EXECUTE or with a computed value holds for the application's next statement
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../ext/fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\{errorOf, show};

use const Tests\READ;

const CODE = 'CREATE PROCEDURE read_only() SET TRANSACTION READ ONLY';

Fixture::eachDoor(function (Fixture $test, Door $door): void {
    $variable = $test->schema->server->isMariaDb() ? 'tx_read_only' : 'transaction_read_only';
    $door->execute("PREPARE read_only FROM 'SET TRANSACTION READ ONLY'");
    $ways = ['CALL' => 'CALL read_only()', 'EXECUTE' => 'EXECUTE read_only', 'computed' => "SET @@$variable = 2 - 1"];
    foreach ($ways as $way => $sql) {
        SelectCache\invalidateAll();
        $door->execute($sql);
        $write = errorOf(fn () => $door->execute('DELETE FROM shelf WHERE id = 9'));
        $door->execute('COMMIT');

        $door->execute($sql);
        $door->query(READ);
        $writeAfterRead = errorOf(fn () => $door->execute('UPDATE item SET qty = qty + 1'));
        show($way, $write, $writeAfterRead, $test->caches());
    }
}, CODE);
?>
--EXPECT--
CALL: 1792 0 true
EXECUTE: 1792 0 true
computed: 1792 0 true
