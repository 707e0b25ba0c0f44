--TEST--
Reads at the edge of each rule of invalidation equal direct reads
--SKIPIF--
<?php

require __DIR__ . '/../../precision/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
selectcache.transactions=1
--FILE--
<?php

require __DIR__ . '/Game.inc';

echo Differential\Rows\Game::run(range(2, 16, 2))->verdict();
?>
--EXPECTF--
no difference: %s
