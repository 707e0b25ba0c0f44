--TEST--
A clock server without a log costs precision and nothing else, alone or beside one that has one
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/Trial.inc';

use Harness\{CacheServer, PhpProcess, Scratch};
use Tests\Trial;

ini_set('error_log', $log = Scratch::file('log', ''));
ini_set('selectcache.timeout_ms', '5000');
$trial = new Trial();
$trial->isBrief = true;
foreach (['alone' => 'memcached', 'beside ours' => null] as $company => $other) {
    echo "-- memcached, $company\n";
    $servers = [CacheServer::start(program: 'memcached'), CacheServer::start(program: $other)];
    ini_set('selectcache.servers', CacheServer::addresses($servers));
    $trial->writeFrom(PhpProcess::start(['error_log' => $log]));
    $trial->trap('its row', 'qty FROM part WHERE id=1', 'UPDATE part SET qty=6 WHERE id=1');
    $trial->spare('another row', 'qty FROM part WHERE id=1', 'UPDATE part SET qty=6 WHERE id=7');
    $trial->spare('another table', 'label FROM shelf WHERE id=1', 'UPDATE part SET qty=6 WHERE id=1');
}
echo 'failures: ', SelectCache\stats()['failures'], "\n";
?>
--EXPECT--
-- memcached, alone
its row: 5 -> 6
another row: miss
another table: hit
-- memcached, beside ours
its row: 5 -> 6
another row: miss
another table: hit
failures: 0
