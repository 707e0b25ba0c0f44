--TEST--
A write that reads its row first fails, waits and leaves its transaction as it would have
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/OldRows.inc';

use Harness\{Door, PhpProcess};
use Tests\{Fixture, OldRows};

use function Tests\{awaitTableLock, errorOf, expect, show};

$outside = PhpProcess::withoutExtension();

Fixture::eachDoor(function (Fixture $test, Door $door) use ($outside): void {
    $rows = new OldRows($schema = $test->schema, $door);
    $close = fn () => $door->execute(OldRows::CLOSE, [2]);
    $state = fn () => $schema->sql('SELECT state FROM ticket WHERE id = 2')[0]['state'];

    $rows->teach(OldRows::CLOSE);
    $door->execute('BEGIN');
    $selects = $schema->server->countDuring($close);
    show('its count', $selects, (int) $door->value('SELECT ROW_COUNT()'));
    $door->execute('ROLLBACK');
    show('a rollback', $state(), $rows->counts());

    $snapshotAfter = function (\Closure $write) use ($door, $schema): int {
        $schema->sql('UPDATE shelf SET id = 2 WHERE id = 3');
        $door->execute('BEGIN');
        $write();
        $schema->sql('UPDATE shelf SET id = 3 WHERE id = 2');
        $seen = (int) $door->value('SELECT MAX(id) FROM shelf');
        $door->execute('ROLLBACK');

        return $seen;
    };
    $rows->teach(OldRows::CLOSE);
    expect($snapshotAfter(fn () => $door->execute(OldRows::CLOSE . ' + 0', [2])), $snapshotAfter($close), 'snapshot');

    $rows->teach(OldRows::CLOSE);
    $door->execute('BEGIN');
    $door->execute('INSERT INTO work VALUES (1)');
    $locks = ['login' => $schema->login(), 'sql' => 'LOCK TABLES ticket WRITE, work WRITE'];
    $outside->begin('(new PDO(...$login))->exec($sql);', $locks);
    awaitTableLock($schema);
    $error = errorOf($close);
    $door->execute('ROLLBACK');
    $outside->finish();
    show('a deadlock', $error, $state());

    if ($rows->hasStrictSnapshots()) {
        $door->execute('SET innodb_snapshot_isolation = ON');
        $rows->teach(OldRows::CLOSE);
        $door->execute('START TRANSACTION WITH CONSISTENT SNAPSHOT');
        $schema->sql('UPDATE ticket SET project = 3 WHERE id = 2');
        expect([1020, 'open'], [errorOf($close), $state()], 'a row that has changed since the snapshot');
        $door->execute('ROLLBACK');
    }

    // MariaDB's limit ends a write too, and MySQL's only a SELECT. Either way there must be one wait.
    $limited = new OldRows($schema, $hurried = $test->open());
    $limited->teach(OldRows::CLOSE);
    $holder = $schema->pdo();
    $holder->exec('BEGIN');
    $holder->query('SELECT * FROM ticket WHERE id = 2 FOR UPDATE');
    [$limit, $due] = $schema->server->isMariaDb() ? ['statement_time = 0.2', 1969] : ['execution_time = 200', 1205];
    $hurried->execute("SET innodb_lock_wait_timeout = 1, max_$limit");
    $hurried->execute('BEGIN');
    $updates = $schema->server->countDuring(function () use ($hurried, &$error): void {
        $error = errorOf(fn () => $hurried->execute(OldRows::CLOSE, [2]));
    }, 'Com_update');
    $hurried->execute('ROLLBACK');
    $holder->exec('ROLLBACK');
    show('a time limit', $error === $due, $updates);

    $rows->teach(OldRows::CLOSE);
    $id = $door->value('SELECT CONNECTION_ID()');
    $door->execute('BEGIN');
    $door->execute('INSERT INTO work VALUES (1)');
    $schema->sql("KILL $id");
    show('a lost connection', errorOf($close) > 0, $state());
}, OldRows::table() . 'CREATE TABLE work (n INT)');
?>
--EXPECT--
its count: 1 1
a rollback: "open" "1 1 1 1 1 1"
a deadlock: 1213 "open"
a time limit: true 0
a lost connection: true "open"
