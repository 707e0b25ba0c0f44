--TEST--
A value too large to store gives false, and does not leave the old one behind
--INI--
memory_limit=256M
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

Harness\CacheServer::cluster(1);
$cache = new SelectCache\Cache();

foreach ([random_bytes(3 << 20), str_repeat('x', 33 << 20)] as $large) {
    $cache->set('k', 'old');
    echo json_encode([
        $cache->set('k', $large),
        $cache->get('k'),
        $cache->remember('k', fn () => $large) === $large,
        $cache->setMultiple(['k' => $large, 'small' => 1]),
        $cache->get('small'),
    ]), "\n";
}
?>
--EXPECT--
[false,null,true,false,1]
[false,null,true,false,1]
