--TEST--
The server meets a prepared statement at its first miss, in the context it was prepared in
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';

use function Tests\{awaitHit, show};

$schema = items('CREATE TABLE spare (n INT)');
Harness\Schema::create(ITEMS . 'UPDATE item SET qty = qty + 50', 'other');
$sql = 'SELECT qty FROM item WHERE id = ?';
$link = $schema->mysqli();
$run = fn (mysqli_stmt $statement, ...$values) => $statement->execute($values)
    ? $statement->get_result()->fetch_column()
    : null;
$sent = fn (callable $work) => array_map(fn ($line) => strtok($line, ' '), $schema->server->commandsDuring($work));
awaitHit($schema, fn () => $run($link->prepare($sql), 1));

show('hit', $sent(fn () => $run($link->prepare($sql), 1)));
show('miss', $sent(fn () => [$run($link->prepare($sql), 2), $link->stat()]));

$switches = [
    'USE' => fn () => $link->query('USE other'),
    'select_db' => fn () => $link->select_db('other'),
];
$unseen = '1.';
foreach ($switches as $name => $switch) {
    $statement = $link->prepare($sql);
    $switch();
    $unseen .= '0';
    show($name, $run($statement, $unseen), $run($statement, 1), $run($link->prepare($sql), 1));
    $link->select_db('test');
}

$quoted = 'SELECT "qty" FROM item WHERE id = ?';
$link->prepare($quoted);
$statement = $link->prepare($quoted);
$link->execute_query('SET sql_mode = ANSI_QUOTES');
show('sql_mode', $run($statement, 1), $run($link->prepare($quoted), 1));
$link->query('SET sql_mode = DEFAULT');

$link = $schema->mysqli();
$statement = $link->prepare($sql);
array_map($link->query(...), ['LOCK TABLES shelf READ', 'SET foreign_key_checks = 0', 'UNLOCK TABLES']);
show('after LOCK TABLES', $run($statement, 3));

$count = 'SELECT COUNT(*) FROM spare WHERE n > ?';
$link->prepare($count);
$statement = $link->prepare($count);
$schema->sql('DROP TABLE spare');
show('dropped elsewhere', failure(fn () => $run($statement, 1)), value($link));
$link->query('SET @unrelated = 1');
$schema->sql('CREATE TABLE spare (n INT)');
show('back again', $run($statement, 1));

$link = $schema->mysqli();
$statement = $link->prepare($sql);
$link->change_user($schema->user, $schema->password, 'test');
$newer = $link->prepare('SELECT 99 + ?');
show('from before change_user', failure(fn () => $run($statement, 1)), (int) $run($newer, 0));
?>
--EXPECT--
hit: []
miss: ["Prepare","Execute","Close","Statistics"]
USE: 5 5 55
select_db: 5 5 55
sql_mode: "qty" 5
after LOCK TABLES: 7
dropped elsewhere: 1146 "5"
back again: 0
from before change_user: 1243 99
