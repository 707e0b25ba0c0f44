--TEST--
php-memcache works, with the absolute expiry times that it sends
--SKIPIF--
<?php
if (!extension_loaded('memcache')) {
    exit('skip this PHP has no memcache extension');
}
?>
--INI--
; Its own class gets a dynamic property, which PHP 8.2 deprecates.
error_reporting=E_ALL & ~E_DEPRECATED
--FILE--
<?php
namespace ServerTest;

require __DIR__ . '/server.inc';

$server = start();
$client = new \Memcache();
$client->connect('127.0.0.1', $server->port, 60);
echo json_encode([
    $client->set('list', [1, 'two'], MEMCACHE_COMPRESSED, 5000),
    $client->add('number', 1, 0, time() + 5000),
    $client->add('number', 2),
    $client->increment('number', 4),
    $client->get(['list', 'missing']),
    $client->delete('list'),
    $client->getStats()['curr_items'],
]), "\n";
echo round((int) substr($server->command('mg number t'), strlen('HD t')), -3), "\n";
?>
--EXPECT--
[true,true,false,5,{"list":[1,"two"]},true,"1"]
5000
