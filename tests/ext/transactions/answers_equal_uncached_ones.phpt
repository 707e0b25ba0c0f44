--TEST--
Random transactions get the same answers with the cache as without
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
selectcache.transactions=1
--FILE--
<?php

require __DIR__ . '/Twins.inc';

$seeds = range(...explode('-', getenv('SELECTCACHE_TWINS') ?: '1-80'));
$twins = new Tests\Twins();
array_map($twins->play(...), $seeds);
echo count($seeds), " scripts, $twins->reads reads, $twins->hits hits\n";
echo $twins->hits > $twins->reads / 5 ? 'many' : 'few', " hits\n";
?>
--EXPECTF--
%d scripts, %d reads, %d hits
many hits
