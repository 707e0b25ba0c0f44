--TEST--
A read that the database answers without opening the snapshot opens none through the cache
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
foreach (['never', 'null', 'zero', 'count', 'sum', 'bits', 'skipped', 'union'] as $read) {
    $scenes->play($read, "BEGIN; $read; move; A; UPDATE part SET qty = 1 WHERE id = 1");
}
$scenes->play('from a cache server', 'cold; other never; BEGIN; never; move; A');
$scenes->play('autocommit off', 'SET autocommit = 0; A; COMMIT; never; move; A');
$scenes->play('after a write', 'BEGIN; UPDATE log SET n = 1; never; move; A');
$scenes->play('a count of something opens it', 'BEGIN; total?; move; A');
$scenes->play('so does a group', 'BEGIN; groups?; move; A');
$scenes->play('so does a look-up that finds nothing', 'BEGIN; new?; move; A');
$scenes->play('a false constant hits without it', 'BEGIN; never?; count?; move; A');
$scenes->play('a later savepoint keeps it', 'BEGIN; never?; SAVEPOINT s; A; move; ROLLBACK TO s; A');
$scenes->play('an earlier one does not', 'BEGIN; SAVEPOINT s; never?; A; move; ROLLBACK TO s; A');
$scenes->play('once it is open', 'BEGIN; A?; never?; count?');
$scenes->play('READ COMMITTED', 'SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; never; BEGIN; never?');
$scenes->play('no transactional table', 'BEGIN; log?');
$scenes->play(
    'an entry that is outdated is replaced',
    'other INSERT INTO part (id) VALUES (3); A; BEGIN; new; COMMIT; BEGIN; new?',
);
?>
--EXPECT--
never: no row | 4
null: no row | 4
zero: no row | 4
count: 0 | 4
sum: NULL | 4
bits: 1 | 4
skipped: 0 | 4
union: 9 | 4
from a cache server: other no row | no row | 4
autocommit off: 5 | no row | 4
after a write: no row | 4
a count of something opens it: 3,4.50 hit | 5
so does a group: 2 1 hit | 5
so does a look-up that finds nothing: no row hit | 5
a false constant hits without it: no row hit | 0 hit | 4
a later savepoint keeps it: no row hit | 5 | 5
an earlier one does not: no row hit | 5 | 4
once it is open: 5 hit | no row hit | 0 hit
READ COMMITTED: no row | no row hit
no transactional table: 0 hit
an entry that is outdated is replaced: 5 | 3 | 3 hit
