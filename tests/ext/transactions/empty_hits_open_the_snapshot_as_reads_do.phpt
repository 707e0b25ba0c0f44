--TEST--
A hit with no row opens the snapshot if and only if the database would have
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
selectcache.transactions=1
--FILE--
<?php

require __DIR__ . '/EmptyReads.inc';

$seeds = range(...explode('-', getenv('SELECTCACHE_TWINS') ?: '1-250'));
$reads = new Tests\EmptyReads();
array_map($reads->play(...), $seeds);
echo count($seeds), " reads, $reads->hits hits\n";
echo $reads->hits > count($seeds) / 8 ? 'many' : 'few', " hits\n";
?>
--EXPECTF--
%d reads, %d hits
many hits
