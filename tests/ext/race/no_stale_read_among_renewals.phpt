--TEST--
No read is stale while entries outlive writes to other rows
--SKIPIF--
<?php
require __DIR__ . '/race.inc';
echo extension_loaded('shmop') ? '' : 'skip needs the shmop extension';
echo Harness\Programs::usesStockMemcached() ? 'skip needs a log' : '';
?>
--FILE--
<?php

require __DIR__ . '/race.inc';

$tally = Race\check(Race\Course::Calm, 2);
var_dump($tally->rows[Race\Tally::AFTER_ANOTHER_ROW]['hits'] > 0);
?>
--EXPECT--
calm: mostly hits
bool(true)
