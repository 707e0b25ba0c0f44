--TEST--
A BEGIN is sent with the first statement, so hits add no statement, and nothing runs outside its transaction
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

use Harness\Door;
use Tests\Fixture;

use function Tests\{errorOf, show, warm, write};

use const Tests\READ;

$schema = Fixture::schema();
$stored = fn () => $schema->sql(READ)[0]['qty'];
$statements = fn (callable $work) => implode('; ', preg_replace(
    '/^Query /',
    '',
    preg_grep('/^(Query|Execute) /', $schema->server->commandsDuring($work)),
));

foreach (['Database', 'PDO emulated', 'mysqli query'] as $name) {
    $door = Door::open($name, $schema->login());
    $transact = function (string ...$steps) use ($door) {
        array_map($door->query(...), ['BEGIN', ...$steps]);
    };
    warm(fn () => $door->value(READ));
    $transact(READ, 'COMMIT');
    $door->query('DO 1'); // so that COMMIT has arrived
    show("$name, hits", $statements(function () use ($transact, $schema) {
        $before = $schema->server->counter('Com_commit');
        $transact(READ, READ, 'COMMIT');
        Harness\Wait::until(fn () => $schema->server->counter('Com_commit') > $before, 'the COMMIT');
    }));
    show('nothing', $statements(fn () => $transact('COMMIT')));
    $transact(write(9), 'ROLLBACK');
    show('a write that is rolled back', $stored());

    $id = $door->value('SELECT CONNECTION_ID()');
    $transact();
    $schema->sql("KILL $id");
    show('a write after the connection is lost', errorOf(fn () => @$door->execute(write(9))) > 0, $stored());
}

$pdo = new PDO(...$schema->login(), options: [PDO::ATTR_EMULATE_PREPARES => false]);
$pdo->beginTransaction();
$open = [$pdo->inTransaction()];
$update = $pdo->prepare(write(9));
$open[] = $pdo->inTransaction();
$pdo->getAttribute(PDO::ATTR_SERVER_INFO);
$open[] = $pdo->inTransaction();
$update->execute();
$pdo->rollBack();
show('PDO is in its transaction after BEGIN, PREPARE and another command', $open, $stored());

$id = $pdo->query('SELECT CONNECTION_ID()')->fetchColumn();
$schema->sql("KILL $id");
Harness\Wait::until(fn () => !$schema->sql("SELECT 1 FROM information_schema.PROCESSLIST WHERE ID = $id"), 'the end');
show('BEGIN fails on a lost connection', errorOf(fn () => @$pdo->beginTransaction()) > 0);
?>
--EXPECT--
Database, hits: "START TRANSACTION WITH CONSISTENT SNAPSHOT; COMMIT"
nothing: ""
a write that is rolled back: 5
a write after the connection is lost: true 5
PDO emulated, hits: "START TRANSACTION WITH CONSISTENT SNAPSHOT; COMMIT"
nothing: ""
a write that is rolled back: 5
a write after the connection is lost: true 5
mysqli query, hits: "START TRANSACTION WITH CONSISTENT SNAPSHOT; COMMIT"
nothing: ""
a write that is rolled back: 5
a write after the connection is lost: true 5
PDO is in its transaction after BEGIN, PREPARE and another command: [true,true,true] 5
BEGIN fails on a lost connection: true
