--TEST--
A page that used APCu, memcached or curl is not stored
--EXTENSIONS--
apcu
curl
memcached
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Tests\Pages\Site;

$site = Site::start();
$uses = [
    'apcu_fetch("a");',
    'apcu_store("a", 1);',
    'apcu_entry("b", fn () => 1);',
    'iterator_to_array(new APCUIterator());',
    '(new Memcached())->addServer("127.0.0.1", PORT);',
    '$curl = curl_init("http://127.0.0.1:WEB/still.txt"); curl_exec($curl);',
];
touch("{$site->web->root}/still.txt");
foreach ($uses as $code) {
    $site->showSecond($code, strtr($code, ['PORT' => Site::$cacheServers[0]->port, 'WEB' => $site->web->port]));
}
$site->showSecond('before the call', '', 'apcu_fetch("a");');
?>
--EXPECT--
apcu_fetch("a");: 200 [miss; last time: it uses apcu_fetch()]
apcu_store("a", 1);: 200 [miss; last time: it uses apcu_store()]
apcu_entry("b", fn () => 1);: 200 [miss; last time: it uses apcu_entry()]
iterator_to_array(new APCUIterator());: 200 [miss; last time: it uses APCUIterator::__construct()]
(new Memcached())->addServer("127.0.0.1", PORT);: 200 [miss; last time: it uses Memcached::__construct()]
$curl = curl_init("http://127.0.0.1:WEB/still.txt"); curl_exec($curl);: 200 [miss; last time: it uses curl_init()]
before the call: 200 [miss; last time: it uses apcu_fetch()]
