--TEST--
set(), add() and delete(), with any bytes for a key and each kind of TTL
--INI--
selectcache.ttl=500
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

[$server] = Harness\CacheServer::cluster(1);
$cache = new SelectCache\Cache();

echo json_encode([$cache->add('k', null), $cache->add('k', 2), $cache->get('k', 'a miss')]), "\n";
echo json_encode([$cache->set('k', 3), $cache->get('k')]), "\n";
echo json_encode([$cache->delete('k'), $cache->delete('k'), $cache->get('k', 'a miss')]), "\n";

$keys = ['a b', "a\r\nflush_all", "a\0", 'é', str_repeat('x', 5000), str_repeat('x', 5001), 'a', 'A'];
foreach ($keys as $index => $key) {
    $cache->set($key, $index);
}
echo json_encode(array_map($cache->get(...), $keys)), "\n";

foreach ([null, 0, 2000] as $ttl) {
    $cache->set('k', 1, $ttl);
    $left = (int) substr($server->command('mg sc:value1:k t'), strlen('HD t'));
    echo $left < 0 ? 'for ever' : round($left, -2), "\n";
}

ini_set('selectcache.namespace', 'other');
var_dump($cache->get('k'));
?>
--EXPECT--
[true,false,null]
[true,3]
[true,true,"a miss"]
[0,1,2,3,4,5,6,7]
500
for ever
2000
NULL
