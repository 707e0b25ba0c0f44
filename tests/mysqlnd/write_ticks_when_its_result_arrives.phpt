--TEST--
A read cached while a write waits is dropped when that write's result arrives, read or not
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';

use Harness\{PhpProcess, Programs, Wait};

use function Tests\{awaitHit, show};

$schema = items();
$reader = $schema->pdo();
$read = fn () => value($reader);
$set = fn (int $qty) => "UPDATE item SET qty = $qty WHERE id = 1";
$waiting = "SELECT 1 FROM information_schema.processlist WHERE info LIKE '%qty%' AND id <> CONNECTION_ID()";
$writer = PhpProcess::start();

$writes = [
    'first of several' => ['$link->multi_query($sql)', $set(1) . '; DO 1'],
    'second of several' => ['$link->multi_query($sql); $link->next_result()', 'DO 1; ' . $set(2) . '; DO 1'],
    'closed unread' => ['$link->multi_query($sql); $link->close()', 'SELECT 1; ' . $set(3)],
    'put away unread' => ['$link = $connect("p:"); $link->multi_query($sql); $link->close()', 'DO 1; ' . $set(4)],
    'reaped' => ['$link->query($sql, MYSQLI_ASYNC); $link->reap_async_query()', $set(5)],
    'returning, unbuffered' => $schema->server->isMariaDb()
        ? ['$rows = $link->query($sql, MYSQLI_USE_RESULT)', "REPLACE item VALUES (1, 1, 7) RETURNING qty, SPACE(99999)"]
        : ['$link->query($sql)', $set(7)],
];
$writer->run('$connect = fn ($prefix) => new mysqli("{$prefix}127.0.0.1", $login[1], $login[2], "test", $port)', [
    'login' => $schema->login(),
    'port' => $schema->server->port,
]);
foreach ($writes as $name => [$code, $sql]) {
    // The row's lock holds the write back until the old value is cached, after the tick that comes before a write.
    $schema->sql('BEGIN; ' . Q . ' FOR UPDATE');
    $writer->begin('$link = $connect(""); ' . $code, ['sql' => $sql]);
    Wait::until(fn () => $schema->sql($waiting) !== [], 'the write to wait');
    // selectcached gives no hit on a row while its write is announced.
    $before = Programs::usesStockMemcached() ? awaitHit($schema, $read) : $read();
    $schema->sql('COMMIT');
    $writer->finish();
    $after = $read();
    // Being a hit again, once no result is left unread, shows that the outcome did not count as unknown.
    $writer->run('$rows = $link = null');
    show($name, $before, $after, awaitHit($schema, $read));
}

// Nothing waits for these, so no read of their table is stored while they may still commit.
foreach (['item' => '', 'shelf' => 'p:'] as $table => $prefix) {
    $count = "SELECT COUNT(*) AS qty FROM $table";
    $schema->sql("BEGIN; $count FOR UPDATE");
    $writer->run('$link = $connect($prefix); $link->query($sql, MYSQLI_ASYNC)', [
        'prefix' => $prefix,
        'sql' => "DELETE FROM $table /* its qty becomes 0 */",
    ]);
    Wait::until(fn () => $schema->sql($waiting) !== [], 'the write to wait');
    $writer->run('$link->close()');
    $before = value($reader, $count);
    $schema->sql('COMMIT');
    Wait::until(fn () => $schema->sql($count)[0]['qty'] === 0, 'the write to commit');
    show("never reaped, $table", $before, value($reader, $count));
}
?>
--EXPECT--
first of several: 5 1 1
second of several: 1 2 2
closed unread: 2 3 3
put away unread: 3 4 4
reaped: 4 5 5
returning, unbuffered: 5 7 7
never reaped, item: 3 0
never reaped, shelf: 2 0
