--TEST--
transaction() commits or rolls back, nests by savepoints, and never goes on after its transaction has ended
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\PhpProcess;
use Tests\Fixture;

use function Tests\{errorOf, show, showError, warm};

use const Tests\{READ, WRITE};

$schema = Fixture::schema(<<<'SQL'
    CREATE PROCEDURE victim() BEGIN ROLLBACK; SIGNAL SQLSTATE '40001' SET MYSQL_ERRNO = 1213; END
    SQL);
$db = $schema->database();
$add = fn (int $amount) => $db->execute('UPDATE item SET qty = qty + ? WHERE id = 1', [$amount]);
$state = fn (string $label) => show($label, warm(fn () => $db->query(READ))[0]['qty'], $db->inTransaction());

show('returns', $db->transaction(fn ($given) => [$given === $db, $db->inTransaction(), $add(1)]));
$state('committed');
showError(fn () => $db->transaction(fn () => $add(1) && throw new LogicException('undo')));
$state('rolled back');

$db->transaction(function () use ($db, $add) {
    $db->transaction(fn () => $add(10));
    $fails = fn () => $db->transaction(fn () => $add(1)) && throw new LogicException('inner');
    showError(fn () => $db->transaction($fails));
    show('an error that ends nothing', errorOf(fn () => $db->execute('INSERT INTO item (id) VALUES (1)')));
    show('its warning', $db->query('SHOW WARNINGS')[0]['Code']);
    $add(100);
});
$state('nested');

$db->execute('BEGIN');
$db->transaction(fn () => $add(1));
$db->execute('ROLLBACK');
$state('within BEGIN');

$db->transaction(fn () => $db->transaction(fn () => $add(1) && $db->execute('DROP VIEW IF EXISTS absent')));
$state('committed by DDL');

$losses = ['CALL victim()', 'KILL CONNECTION_ID()'];
foreach ($losses as $loss) {
    showError(fn () => $db->transaction(function () use ($db, $add, $loss) {
        $add(1);
        errorOf(fn () => $db->transaction(fn () => $db->execute($loss) + $db->execute('DO 1')));
        show('going on', errorOf(fn () => $add(1)), errorOf(fn () => $db->query(READ)));
    }));
    show('lost', $db->query(READ)[0]['qty'], $db->inTransaction());
}

$script = PhpProcess::start();
$script->begin('$db = new SelectCache\Database(...$login); $db->transaction(fn () => $db->execute($sql) && exit(3))', [
    'login' => $schema->login(),
    'sql' => WRITE,
]);
show('exit', $script->process->wait(), $schema->sql(READ . ' FOR UPDATE'));
?>
--EXPECT--
returns: [true,true,1]
committed: 6 false
LogicException: undo
rolled back: 6 false
LogicException: inner
an error that ends nothing: 1062
its warning: 1062
nested: 116 false
within BEGIN: 116 false
committed by DDL: 117 false
going on: 2006 2006
DatabaseException 2006 HY000: An earlier error ended the transaction, so nothing more can run in it
lost: 117 false
going on: 2006 2006
DatabaseException 2006 HY000: An earlier error ended the transaction, so nothing more can run in it
lost: 117 false
exit: 3 [{"qty":117}]
