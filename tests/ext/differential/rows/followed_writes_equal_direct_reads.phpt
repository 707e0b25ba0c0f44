--TEST--
Reads that stay hits across random writes, which only a follower sees, equal direct reads
--SKIPIF--
<?php

require __DIR__ . '/../../precision/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/Game.inc';

echo Differential\Rows\Game::run([9, 2, 25], followed: true)->verdict();
?>
--EXPECTF--
no difference: %s
