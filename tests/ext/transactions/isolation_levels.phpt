--TEST--
Each isolation level keeps its meaning, however it is set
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
$scenes->play('READ COMMITTED', 'SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; BEGIN; A; move; A; B');
$scenes->play(
    'for the next transaction only',
    'SET TRANSACTION ISOLATION LEVEL READ COMMITTED; BEGIN; A; move; A; COMMIT; BEGIN; A; move; A',
);
$scenes->play(
    'the other way round',
    'SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
    BEGIN; A; move; B; COMMIT; BEGIN; A; move; A',
);
$scenes->play(
    'not for the one that is open',
    'BEGIN; SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; A; move; B; COMMIT; BEGIN; A; move; A',
);
$scenes->play(
    'a chain keeps it',
    'SET TRANSACTION ISOLATION LEVEL READ COMMITTED; BEGIN; COMMIT AND CHAIN; A; move; A',
);
$scenes->play(
    'READ UNCOMMITTED',
    'SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED; BEGIN; other BEGIN; other UPDATE part SET qty = 6; A;
    other A; other ROLLBACK; A',
);
$scenes->play('SERIALIZABLE', 'SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE; BEGIN; A?; A?');
$scenes->play('SERIALIZABLE once', 'SET TRANSACTION ISOLATION LEVEL SERIALIZABLE; BEGIN; A?; A?');
?>
--EXPECT--
READ COMMITTED: 5 | 4 | 8
for the next transaction only: 5 | 4 | 4 | 4
the other way round: 5 | 7 | 4 | 3
not for the one that is open: 5 | 7 | 4 | 3
a chain keeps it: 5 | 4
READ UNCOMMITTED: 6 | other 5 | 5
SERIALIZABLE: 5 sent | 5 sent
SERIALIZABLE once: 5 sent | 5 sent
