--TEST--
Reads that stay hits across random writes to their own tables equal direct reads
--INI--
selectcache.mysqlnd=all
selectcache.transactions=1
--FILE--
<?php

require __DIR__ . '/Game.inc';

use Differential\Rows\Game;
use Harness\Programs;

echo Programs::usesStockMemcached() ? Game::run([1])->verdict(leastSparedShare: 0) : Game::run([1, 7, 9])->verdict();
?>
--EXPECTF--
no difference: %s
