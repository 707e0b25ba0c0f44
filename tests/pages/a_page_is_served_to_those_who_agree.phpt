--TEST--
A page is served while its rows hold, to the requests that agree in what its code read
--SKIPIF--
<?php

require __DIR__ . '/../ext/precision/skip_without_log.inc';
require __DIR__ . '/skip.inc';
?>
--FILE--
<?php

require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, Schema, WebServer};

$servers = CacheServer::cluster(2);
$schema = Schema::create('CREATE TABLE item (id INT PRIMARY KEY, qty INT); INSERT INTO item VALUES (1, 5), (2, 7)');
$web = WebServer::start(ini: ['selectcache.pages' => 1], workers: 2);
$login = var_export($schema->login(), true);
$web->script('index.php', <<<PHP
    SelectCache\cachePage(explain: true);
    \$db = new PDO(...$login);
    echo \$_COOKIE['lang'] ?? 'en', ' ', \$db->query('SELECT qty FROM item WHERE id = 1')->fetchColumn();
    PHP);

$visit = function (string $path, string ...$headers) use ($web, $schema) {
    $connections = $schema->server->countDuring(function () use ($web, $path, $headers, &$response) {
        $response = $web->get($path, $headers);
    }, 'Connections');
    $header = str_replace($web->root, '', $response->header('X-SelectCache'));
    echo "$response->body, $connections logins, $header\n";
};

$visit('/');
$visit('/', 'Cookie: _ga=1');
$visit('/?utm_source=mail&gclid=7');
$visit('/', 'Cookie: lang=de');
$visit('/', 'Cookie: _ga=2; lang=de');
$db = $schema->database();
$db->execute('UPDATE item SET qty = 8 WHERE id = 2');
$visit('/');
$db->execute('UPDATE item SET qty = 6 WHERE id = 1');
$visit('/');
$visit('/');
?>
--EXPECT--
en 5, 1 logins, miss; no page is stored for this address
en 5, 0 logins, hit
en 5, 0 logins, hit
de 5, 1 logins, miss; the request differs from those that were stored in $_COOKIE['lang'] at /index.php:7
de 5, 0 logins, hit
en 5, 0 logins, hit
en 6, 1 logins, miss; a change to test.item invalidated it
en 6, 0 logins, hit
