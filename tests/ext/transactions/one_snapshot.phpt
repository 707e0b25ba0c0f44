--TEST--
Under REPEATABLE READ a transaction sees one snapshot, whether its reads hit or miss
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
$scenes->play('a hit opens it', 'BEGIN; A; move; B; A; COMMIT; A; B');
$scenes->play('a miss opens it', 'cold; BEGIN; A; move; B; A');
$scenes->play('a read of another table opens it', 'BEGIN; shelf; move; A; B');
$scenes->play('a read that is never cached opens it', 'BEGIN; SELECT qty, RAND() FROM part; move; A; B');
$scenes->play('SELECT INTO opens it', 'BEGIN; SELECT MAX(qty) INTO @n FROM part; move; A; B');
$scenes->play('so does CHECKSUM TABLE', 'BEGIN; CHECKSUM TABLE shelf; other UPDATE part SET qty = 8; B; other B');
$scenes->play('a rollback to a savepoint may end it', 'BEGIN; SAVEPOINT s; shelf; ROLLBACK TO s; A; move; B');
$scenes->play('BEGIN does not open it', 'BEGIN; move; A; B; move; A');
$scenes->play('WITH CONSISTENT SNAPSHOT does', 'START TRANSACTION WITH CONSISTENT SNAPSHOT; move; A; B');
$scenes->play('a read of nothing does not stand for it', 'BEGIN; SELECT id FROM part LIMIT 0; A; move; B');
$scenes->play('nor does a count of nothing', 'BEGIN; SELECT COUNT(*) FROM part WHERE 1 = 0; A; move; B');
$scenes->play('nor an empty outer join', 'BEGIN; SELECT n FROM log LEFT JOIN part ON 1 = 0; A; move; B');
$scenes->play('nor does a MyISAM read', 'BEGIN; log; A; move; B');
$scenes->play('nor a locking read', 'BEGIN; SELECT label FROM shelf WHERE id = 3 FOR UPDATE; move; A; move; B');
$scenes->play(
    'its old rows are not shared',
    'cold; BEGIN; shelf; other UPDATE part SET qty = 8 WHERE id = 7; B; other B; COMMIT; B',
);
$scenes->play('a deleted row stays in it', 'BEGIN; A; other DELETE FROM part WHERE id = 2; other parts; parts');
$scenes->play('a change and its undoing', 'BEGIN; A; move; B; other UPDATE part SET qty = 7 WHERE id = 7; B; A');
$scenes->play('MyISAM has none', 'BEGIN; A; log; other UPDATE log SET n = 1; log');
$scenes->play('READ ONLY', 'START TRANSACTION READ ONLY; A; move; B; DELETE FROM part; A');
$scenes->play('autocommit off', 'SET autocommit = 0; A; move; B; COMMIT; B; move; A; ROLLBACK; A');
$scenes->play('a chain takes a new one', 'BEGIN; A; move; COMMIT AND CHAIN; A; move; B');
$scenes->play('so does a second BEGIN', 'BEGIN; A; move; BEGIN; A; move; B');
$scenes->play('so does completion_type', 'SET completion_type = 1; BEGIN; A; move; COMMIT; A; move; B');
$scenes->play('so does an implicit commit', 'SET autocommit = 0; A; move; ANALYZE TABLE log; A; move; B');
?>
--EXPECT--
a hit opens it: 5 | 7 | 5 | 4 | 8
a miss opens it: 5 | 7 | 5
a read of another table opens it: 1,north 3,east | 5 | 7
a read that is never cached opens it: 5 | 7
SELECT INTO opens it: 5 | 7
so does CHECKSUM TABLE: 7 | other 8
a rollback to a savepoint may end it: 1,north 3,east | 5 | 7
BEGIN does not open it: 4 | 8 | 4
WITH CONSISTENT SNAPSHOT does: 5 | 7
a read of nothing does not stand for it: 5 | 7
nor does a count of nothing: 5 | 7
nor an empty outer join: 5 | 7
nor does a MyISAM read: 0 | 5 | 7
nor a locking read: 4 | 8
its old rows are not shared: 1,north 3,east | 7 | other 8 | 8
a deleted row stays in it: 5 | other 1 | 1 2
a change and its undoing: 5 | 7 | 7 | 5
MyISAM has none: 5 | 0 | 1
READ ONLY: 5 | 7 | error 1792 | 5
autocommit off: 5 | 7 | 8 | 4 | 3
a chain takes a new one: 5 | 4 | 8
so does a second BEGIN: 5 | 4 | 8
so does completion_type: 5 | 4 | 8
so does an implicit commit: 5 | 4 | 8
