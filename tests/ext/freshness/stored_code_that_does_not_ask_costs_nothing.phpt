--TEST--
Code that asks only about its own statements is sent no stand-in, and loading it after a write spares other reads
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\show;

const CODE = <<<'SQL'
    CREATE TABLE tally (n INT); INSERT INTO tally VALUES (0); CREATE TABLE log (n INT);
    CREATE PROCEDURE count_up() BEGIN
        DECLARE code INT;
        DECLARE CONTINUE HANDLER FOR SQLWARNING GET DIAGNOSTICS CONDITION 1 code = MYSQL_ERRNO;
        UPDATE tally SET n = n + 1;
        IF ROW_COUNT() = 0 THEN INSERT INTO tally VALUES (1); END IF;
        SELECT n INTO code FROM tally;
        SET code = FOUND_ROWS();
    END;
    CREATE TRIGGER counts AFTER INSERT ON log FOR EACH ROW CALL count_up();
    SQL;

Fixture::eachDoor(function (Fixture $test, Door $door): void {
    $server = $test->schema->server;
    foreach (['CALL count_up()', 'INSERT INTO log VALUES (1)'] as $sql) {
        $test->warm();
        $door->execute("UPDATE shelf SET label = CONCAT(label, '!')");
        $temporaries = preg_grep('/TEMPORARY/', $server->commandsDuring(fn () => $door->execute($sql)));
        $selects = $server->countDuring(fn () => $door->value(Tests\READ));
        $standIns = preg_grep('/^Query SELECT .* LIMIT/', $server->commandsDuring(fn () => $door->execute($sql)));
        show($sql, count($temporaries), $selects, count($standIns));
    }
}, CODE);

// This account could not restore ROW_COUNT(), so the procedure is loaded at the next statement that allows it.
$schema = Fixture::schema(CODE . "CREATE USER plain IDENTIFIED BY 'not-a-secret';
    GRANT SELECT, INSERT, UPDATE, EXECUTE, TRIGGER ON *.* TO plain");
$door = Door::open('Database', [$schema->dsn, 'plain', 'not-a-secret']);
foreach (['first', 'second'] as $call) {
    $door->execute("UPDATE shelf SET label = CONCAT(label, '!')");
    $door->execute('CALL count_up()');
    show("the $call call invalidates everything", str_contains(SelectCache\lastQuery()->reason, 'everything'));
}
?>
--EXPECT--
CALL count_up(): 0 0 0
INSERT INTO log VALUES (1): 0 0 0
the first call invalidates everything: true
the second call invalidates everything: false
