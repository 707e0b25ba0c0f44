--TEST--
A transaction whose reads are cached runs none of them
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

$scenes = new Tests\Scenes();
$scenes->play('REPEATABLE READ', 'BEGIN; A?; B?; shelf?; COMMIT');
$scenes->play('WITH CONSISTENT SNAPSHOT', 'START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY; A?; B?');
$scenes->play('READ COMMITTED', 'SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; BEGIN; A; A?; move; A; A?');
$scenes->play('autocommit off', 'SET autocommit = 0; A; COMMIT; A?; COMMIT; A?');
$scenes->play('filled by a transaction', 'cold; BEGIN; A; COMMIT; BEGIN; A; COMMIT; BEGIN; A?; COMMIT; A?');
$scenes->play('beside its own write', 'BEGIN; UPDATE part SET qty = 8 WHERE id = 7; A?; B?');
$scenes->play('beside the write of another', 'BEGIN; A; other UPDATE part SET qty = 8 WHERE id = 7; A?; B?');
?>
--EXPECT--
REPEATABLE READ: 5 hit | 7 hit | 1,north 3,east hit
WITH CONSISTENT SNAPSHOT: 5 hit | 7 hit
READ COMMITTED: 5 | 5 hit | 4 | 4 hit
autocommit off: 5 | 5 hit | 5 hit
filled by a transaction: 5 | 5 | 5 hit | 5 hit
beside its own write: 5 hit | 8 sent
beside the write of another: 5 | 5 hit | 7 sent
