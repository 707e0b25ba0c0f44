--TEST--
Time::advance() moves the time of the test, its extension, its other PHPs and its cache servers, and not the database's
--SKIPIF--
<?php require __DIR__ . '/../demo/skip_without_fpm.inc'; ?>
--FILE--
<?php

require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, DatabaseServer, PhpProcess, Schema, Time, WebServer};

Time::control();
$servers = [...CacheServer::cluster(1), CacheServer::start(program: 'memcached')];
$schema = Schema::create('CREATE TABLE item AS SELECT 5 AS qty', server: DatabaseServer::start());
$db = $schema->database();
$php = PhpProcess::start();
$web = WebServer::start();
$web->script('index.php', 'echo hrtime()[0];');
$seconds = fn () => [
    'the test' => hrtime()[0],
    'another PHP' => $php->run('return hrtime()[0]'),
    'PHP-FPM' => (int) $web->get('/')->body,
    'the time of day' => time(),
    'the database' => $schema->server->rawCounter('Uptime'),
];

array_map(fn ($server) => $server->command("ms short 1 T3000\r\nx\r\nms long 1 T4000\r\nx"), $servers);
$db->query('SELECT qty FROM item', ttl: 9000);
$schema->sql('UPDATE item SET qty = 6');
$before = $seconds();
Time::advance(1800);
Time::advance(1800);
foreach ($seconds() as $name => $after) {
    echo "$name: ", intdiv($after - $before[$name], 1800), " half hours\n";
}
foreach ($servers as $server) {
    echo json_encode($server->command("mg short\r\nmg long")), "\n";
}
echo $db->queryValue('SELECT qty FROM item', ttl: 4000), $db->queryValue('SELECT qty FROM item', ttl: 3000), "\n";
?>
--EXPECT--
the test: 2 half hours
another PHP: 2 half hours
PHP-FPM: 2 half hours
the time of day: 0 half hours
the database: 0 half hours
"EN\r\nHD\r\n"
"EN\r\nHD\r\n"
56
