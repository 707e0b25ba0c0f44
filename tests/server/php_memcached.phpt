--TEST--
php-memcached works in both protocols, and so does its session handler with default settings
--SKIPIF--
<?php
if (!extension_loaded('memcached')) {
    exit('skip this PHP has no memcached extension');
}
?>
--FILE--
<?php
namespace ServerTest;

require __DIR__ . '/server.inc';

ob_start();
$server = start();
foreach (['text' => false, 'binary' => true] as $protocol => $binary) {
    $client = new \Memcached();
    $client->setOption(\Memcached::OPT_BINARY_PROTOCOL, $binary);
    $client->addServer('127.0.0.1', $server->port);
    $client->flush();
    $values = ['list' => [1, 2.5, null], 'number' => 41, 'large' => random_bytes(300000)];
    $client->setMulti($values, 5000);
    $cas = $client->get('list', null, \Memcached::GET_EXTENDED)['cas'];
    echo $protocol, ' ', json_encode([
        $client->getMulti([...array_keys($values), 'missing']) === $values,
        $client->increment('number'),
        $client->cas((float) $cas, 'list', 'first'),
        $client->cas($cas, 'list', 'second'),
        $client->touch('list', 9000),
        $client->delete('large'),
        $client->getStats()[$server->address]['curr_items'],
        $client->getVersion()[$server->address],
    ]), "\n";
}

ini_set('session.save_handler', 'memcached');
ini_set('session.save_path', $server->address);
session_start();
$_SESSION['basket'] = ['tea'];
$lock = 'mg memc.sess.key.lock.' . session_id();
echo 'locked: ', $server->command($lock) === "HD\r\n" ? 'yes' : 'no', "\n";
session_write_close();
$_SESSION = [];
session_start();
echo json_encode($_SESSION), "\n";
session_destroy();
echo 'items: ', $server->stats()['curr_items'], "\n";
?>
--EXPECT--
text [true,42,true,false,true,true,2,"1.6.18"]
binary [true,42,true,false,true,true,2,"1.6.18"]
locked: yes
{"basket":["tea"]}
items: 2
