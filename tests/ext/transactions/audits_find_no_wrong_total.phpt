--TEST--
Transactions that audit accounts find the right total, while transfers go on and clock servers fail
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';
?>
--FILE--
<?php

require __DIR__ . '/Audit.inc';

$counts = (new Tests\Audit())->run(audits: 1000);
echo "$counts[wrong] wrong totals in $counts[audits] audits, through $counts[faults] faults and $counts[hits] hits\n";
?>
--EXPECTF--
0 wrong totals in %d audits, through %d faults and %d hits
