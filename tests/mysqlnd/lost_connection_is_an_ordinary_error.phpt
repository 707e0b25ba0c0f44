--TEST--
A lost connection or a timeout gives mysqlnd's own error, and stores nothing
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';

use function Tests\{awaitHit, show};

$schema = items();
$sql = 'SELECT qty FROM item WHERE id = ?';

hangUp($schema, $link = $schema->mysqli());
show('first statement', failure(fn () => value($link)), failure(fn () => value($link)));

$link = $schema->mysqli();
awaitHit($schema, fn () => $link->execute_query($sql, [1]));
hangUp($schema, $link);
show('late prepare', failure(fn () => $link->execute_query($sql, [2])));

$link->real_connect('127.0.0.1', $schema->user, $schema->password, 'test', $schema->server->port);
show('connected again', awaitHit($schema, fn () => $link->execute_query($sql, [2])->fetch_column()));

$slow = mysqli_init();
$slow->options(MYSQLI_OPT_READ_TIMEOUT, 1);
$slow->real_connect('127.0.0.1', $schema->user, $schema->password, 'test', $schema->server->port);
$label = 'SELECT label FROM shelf WHERE id = 2';
$schema->sql('LOCK TABLES shelf WRITE');
show('timeout', failure(fn () => value($slow, $label)));
$schema->sql('UNLOCK TABLES');
show('its late reply is not taken for another', failure(fn () => value($slow)), value($link, $label));
?>
--EXPECT--
first statement: 2006 2006
late prepare: 2006
connected again: 0
timeout: 2006
its late reply is not taken for another: 2006 "south"
