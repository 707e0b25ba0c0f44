--TEST--
Hits with subqueries or derived tables, and on tables that triggers write, equal direct reads
--SKIPIF--
<?php

require __DIR__ . '/../../precision/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/Nested.inc';

$nested = new Differential\Rows\Nested();
array_map($nested->play(...), range(...explode('-', getenv('SELECTCACHE_DIFFERENTIAL') ?: '1-16')));
echo "$nested->reads reads, $nested->hits hits\n";
echo $nested->hits > $nested->reads / 3 ? 'many' : 'few', " hits\n";
?>
--EXPECTF--
%d reads, %d hits
many hits
