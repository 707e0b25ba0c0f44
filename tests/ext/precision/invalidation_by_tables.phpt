--TEST--
With invalidation = tables on either host, a write invalidates its whole table and no other
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/Trial.inc';

use Harness\PhpProcess;
use Tests\Trial;

$trial = new Trial();
$trial->isBrief = true;
foreach ([['rows', 'rows'], ['tables', 'tables'], ['rows', 'tables'], ['tables', 'rows']] as [$reader, $writer]) {
    echo "-- the reader has $reader, the writer $writer\n";
    ini_set('selectcache.invalidation', $reader);
    $trial->writeFrom(PhpProcess::start(['selectcache.invalidation' => $writer]));
    $trial->trap('its row', 'qty FROM part WHERE id=1', 'UPDATE part SET qty=6 WHERE id=1');
    $trial->spare('another row', 'qty FROM part WHERE id=1', 'UPDATE part SET qty=6 WHERE id=7');
    $trial->spare('another table', 'label FROM shelf WHERE id=1', 'UPDATE part SET qty=6 WHERE id=1');
}
?>
--EXPECT--
-- the reader has rows, the writer rows
its row: 5 -> 6
another row: hit
another table: hit
-- the reader has tables, the writer tables
its row: 5 -> 6
another row: miss
another table: hit
-- the reader has rows, the writer tables
its row: 5 -> 6
another row: miss
another table: hit
-- the reader has tables, the writer rows
its row: 5 -> 6
another row: miss
another table: hit
