--TEST--
A server started with -Y takes the right password only, and one without it stores none
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

use Harness\{CacheServer, Scratch};
use SelectCache\Cache;

$guarded = CacheServer::start(['-Y', Scratch::file('users', "shop:se:cret\n")]);
$open = CacheServer::start();
ini_set('error_log', $log = Scratch::file('log', ''));
ini_set('selectcache.timeout_ms', '5000');

ini_set('selectcache.credentials', 'shop:se:cret');
foreach ([$guarded, $open] as $server) {
    $cache = new Cache([$server->address]);
    echo json_encode([$cache->set('k', 'v'), $cache->get('k')]), "\n";
}
var_dump($open->command('get login') === "END\r\n");

ini_set('selectcache.credentials', 'shop:guess');
var_dump((new Cache([$guarded->address]))->get('k'));
echo file_get_contents($log);
?>
--EXPECTF--
[true,"v"]
[true,"v"]
bool(true)
NULL
%s is unavailable: it answered "CLIENT_ERROR %Sauthenticat%s"
