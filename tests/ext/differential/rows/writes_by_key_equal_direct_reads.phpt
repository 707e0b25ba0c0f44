--TEST--
Reads that are spared by the values of an old row equal direct reads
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

$tally = Differential\Rows\Game::run([25, 50, 75]);
echo $tally->verdict(leastSparedShare: 0), "\n";
echo $tally->oldRows > 20 && $tally->spared > 200 ? 'many' : 'few', " old rows\n";
?>
--EXPECTF--
no difference: %s
many old rows
