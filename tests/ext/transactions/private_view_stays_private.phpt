--TEST--
A transaction that has written sees the latest version of those rows among its snapshot's, and shares none of that
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
selectcache.transactions=1
--FILE--
<?php

require __DIR__ . '/Scenes.inc';

const MOVED = 'A; other UPDATE part SET id = 3 WHERE id = 2';
const TOUCH = "UPDATE part SET size = 'm' WHERE id = 3";

// By default MariaDB 11.8 refuses to write a row that is newer than the snapshot.
$database = Harness\DatabaseServer::shared();
$database->sql('SET @n = 0 /*M!110602 , GLOBAL innodb_snapshot_isolation = 0 */');

$scenes = new Tests\Scenes();
$scenes->play(
    'a write brings a newer row into view',
    'BEGIN; price; other UPDATE part SET price = 2 WHERE id = 1; price; UPDATE part SET qty = 6 WHERE id = 1;
    price',
);
$scenes->play('a miss', 'cold; BEGIN; ' . MOVED . '; ' . TOUCH . '; total; ROLLBACK; other total');
$scenes->play('a hit', 'BEGIN; ' . MOVED . '; ' . TOUCH . '; total; ROLLBACK; other total');
$scenes->play('its own move', 'BEGIN; ' . MOVED . '; UPDATE part SET id = 4 WHERE id = 3; total; other total');
$scenes->play('autocommit off', 'SET autocommit = 0; ' . MOVED . '; ' . TOUCH . '; total; other total');
$scenes->play(
    'a move that is yet to be reported',
    'cold; BEGIN; A; outside UPDATE part SET id = 3 WHERE id = 2; ' . TOUCH . '; total; ROLLBACK; other total',
);
$scenes->play('without a write', 'BEGIN; ' . MOVED . '; total?');
$scenes->play('a write to another table', 'shelf; BEGIN; ' . MOVED . '; UPDATE shelf SET label = \'x\'; total?');
$scenes->play('other rows', 'BEGIN; ' . MOVED . '; ' . TOUCH . '; B?');
$scenes->play('no other writer', 'BEGIN; A; UPDATE part SET size = \'m\' WHERE id = 2; total?');
$scenes->play('the next transaction', 'BEGIN; ' . TOUCH . '; COMMIT; BEGIN; ' . MOVED . '; total?');
$database->sql('SET @n = 0 /*M!110602 , GLOBAL innodb_snapshot_isolation = 1 */');
?>
--EXPECT--
a write brings a newer row into view: 1.50 | 1.50 | 2.00
a miss: 5 | 4,6.00 | other 3,4.50
a hit: 5 | 4,6.00 | other 3,4.50
its own move: 5 | 4,6.00 | other 3,4.50
autocommit off: 5 | 4,6.00 | other 3,4.50
a move that is yet to be reported: 5 | 4,6.00 | other 3,4.50
without a write: 5 | 3,4.50 hit
a write to another table: 1,north 3,east | 5 | 3,4.50 hit
other rows: 5 | 7 hit
no other writer: 5 | 3,4.50 hit
the next transaction: 5 | 3,4.50 hit
