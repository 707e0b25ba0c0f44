--TEST--
A transaction sees its own writes, and shares none of them before its commit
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
$scenes->play('committed', 'BEGIN; A; UPDATE part SET qty = 6 WHERE id = 1; A; A; other A; COMMIT; other A; A');
$scenes->play('rolled back', 'cold; BEGIN; UPDATE part SET qty = 6 WHERE id = 1; A; other A; A; ROLLBACK; A; other A');
$scenes->play('a deleted row', 'cold; BEGIN; DELETE FROM part WHERE id = 2; parts; other parts; ROLLBACK; parts');
$scenes->play('an inserted row', 'BEGIN; INSERT INTO part (id, shelf_id) VALUES (3, 1); parts; other parts');
$scenes->play('a cascade', 'BEGIN; DELETE FROM shelf WHERE id = 1; parts; other parts');
$scenes->play(
    'savepoints',
    'cold; BEGIN; UPDATE part SET qty = 6 WHERE id = 1; SAVEPOINT s; UPDATE part SET qty = 9; A; B;
    ROLLBACK TO s; A; B; other A; COMMIT; other A; other B',
);
$scenes->play('a savepoint keeps the snapshot', 'BEGIN; A; SAVEPOINT s; move; ROLLBACK TO s; B');
$scenes->play(
    'READ COMMITTED',
    'cold; SET TRANSACTION ISOLATION LEVEL READ COMMITTED; BEGIN; DELETE FROM part WHERE id = 2; parts;
    other parts; parts',
);
$scenes->play(
    'autocommit off',
    'SET autocommit = 0; UPDATE part SET qty = 6 WHERE id = 1; A; other A; SET autocommit = 1; other A',
);
$scenes->play('MyISAM shares at once', 'BEGIN; UPDATE log SET n = 1; log; other log; ROLLBACK; log');
?>
--EXPECT--
committed: 5 | 6 | 6 | other 5 | other 6 | 6
rolled back: 6 | other 5 | 6 | 5 | other 5
a deleted row: 1 | other 1 2 | 1 2
an inserted row: 1 2 3 | other 1 2
a cascade: no row | other 1 2
savepoints: 9 | 9 | 6 | 7 | other 5 | other 6 | other 7
a savepoint keeps the snapshot: 5 | 7
READ COMMITTED: 1 | other 1 2 | 1
autocommit off: 6 | other 5 | other 6
MyISAM shares at once: 1 | other 1 | 1
