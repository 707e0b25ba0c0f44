--TEST--
The end of a transaction that only read is sent at once and not waited for, and an empty one sends nothing
--EXTENSIONS--
mysqli
pdo_mysql
pcntl
posix
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{Door, Relay, Wait};
use Tests\Fixture;

use function Tests\{show, warm, write};

use const Tests\READ;

$schema = Fixture::schema();
$relay = new Relay($schema->server->port);
$sent = fn (callable $work) => str_replace('Query ', '', implode('; ', $schema->server->commandsDuring($work)));
$commits = fn () => $schema->server->counter('Com_commit');

foreach (['Database', 'PDO emulated', 'mysqli query'] as $name) {
    $door = Door::open($name, $relay->divert($schema));
    $run = fn (string ...$steps) => array_map($door->query(...), $steps);
    $run(READ, 'BEGIN', READ, 'COMMIT', 'BEGIN', 'ROLLBACK');
    show("$name, empty transactions", $sent(fn () => $run('BEGIN', 'COMMIT', 'BEGIN', 'ROLLBACK')));

    // The relay holds the reply back until the next statement, so a wait for it would never end.
    $run('BEGIN', READ);
    $before = $commits();
    $relay->become(Relay::LATE);
    $run('COMMIT');
    Wait::until(fn () => $commits() > $before, 'the COMMIT');
    $relay->become(Relay::SOUND);
    show('after a COMMIT whose reply is late', SelectCache\uncached(fn () => $door->value(READ)));

    foreach ([write(5), READ . ' FOR UPDATE', READ . ' LOCK IN SHARE MODE'] as $sql) {
        $run('BEGIN', $sql, READ, 'COMMIT');
        show('  waits', !str_contains(SelectCache\lastQuery()->reason, 'without waiting'));
    }

    $run('BEGIN', READ, 'COMMIT');
    if (($child = pcntl_fork()) === 0) {
        $name === 'Database' or $run('DO 1');
        posix_kill(getmypid(), SIGKILL);
    }
    pcntl_waitpid($child, $status);
    show('  after a child has used the connection', $door->value(READ . ' + RAND() * 0'));
}

ini_set('selectcache.transactions', '1');
$door = Door::open('PDO emulated', $schema->login());
$run = fn (string ...$steps) => array_map($door->query(...), $steps);
$run('SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED');
warm(fn () => $door->value(READ));
$run('BEGIN', 'DO 1', 'COMMIT');
show('hits under READ COMMITTED', $sent(function () use ($run, $door, &$isOpen) {
    $run('BEGIN', READ, READ);
    $isOpen = $door->connection->inTransaction();
    $run('COMMIT');
}), $isOpen, $door->connection->inTransaction());

$link = new mysqli();
[, $user, $password] = $schema->login();
$link->real_connect('127.0.0.1', $user, $password, 'test', $schema->server->port, flags: MYSQLI_CLIENT_COMPRESS);
$read = function () use ($link) {
    $link->query('SET NAMES latin1');
    $link->begin_transaction();

    return [$link->query(READ . ' + RAND() * 0')->fetch_column(), $link->commit()][0];
};
show('with compression', array_map($read, range(1, 4)));
?>
--EXPECT--
Database, empty transactions: ""
after a COMMIT whose reply is late: 5
  waits: true
  waits: true
  waits: true
  after a child has used the connection: 5
PDO emulated, empty transactions: ""
after a COMMIT whose reply is late: 5
  waits: true
  waits: true
  waits: true
  after a child has used the connection: 5
mysqli query, empty transactions: ""
after a COMMIT whose reply is late: 5
  waits: true
  waits: true
  waits: true
  after a child has used the connection: 5
hits under READ COMMITTED: "" true false
with compression: ["5","5","5","5"]
