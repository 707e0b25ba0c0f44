--TEST--
Dead cache servers cost a page only its hits
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Harness\{Schema, Wait};
use Tests\Pages\Site;

$site = Site::start(['log_errors' => 0]);
$schema = Schema::create('CREATE TABLE item (qty INT); INSERT INTO item VALUES (5)');
$login = var_export($schema->login(), true);
$code = "echo (new PDO(...$login))->query('SELECT qty FROM item')->fetchColumn();";
$path = $site->page($code, arguments: "login: $login");
Wait::until(fn () => Site::isHit($site->get($path)), 'a hit', 10);
array_map(fn ($server) => $server->kill(), Site::$cacheServers);
foreach ([6, 7] as $qty) {
    $schema->sql("UPDATE item SET qty = $qty");
    $site->show('dead servers', $path);
}
array_map(fn ($server) => $server->restart(), Site::$cacheServers);
Wait::until(fn () => Site::isHit($site->get($path)), 'a hit');
$site->show('back', $path);

$site->handOver(['selectcache.servers' => ''])->show('no servers', $path);
?>
--EXPECT--
dead servers: 200 [bypass; no clock server answered] 6
dead servers: 200 [bypass; no clock server answered] 7
back: 200 [hit] 7
no servers: 200 [bypass; selectcache.servers is empty] 7
