--TEST--
A crowd on one host runs a query once, though its rows stay off the cache servers
--SKIPIF--
<?php require __DIR__ . '/../../demo/skip_without_fpm.inc'; ?>
--INI--
selectcache.lease_ms=30000
--FILE--
<?php

require __DIR__ . '/Site.inc';

use Harness\WebServer;
use Tests\{Fixture, Site};

use const Tests\READ;

$schema = Fixture::schema();
$schema->sql("CREATE USER open@'%'");
$schema->sql("GRANT ALL ON test.* TO open@'%'");
$web = WebServer::start(workers: 4);
$web->script('index.php', 'require ' . var_export(__DIR__ . '/page.inc', true) . ';');
$site = new Site("$web->url/", $schema);
$site->login = [$site->login[0], 'open', ''];
$site->read('SELECT id FROM item');
$site->showRunsForCrowd('a crowd', READ, 4);
$web->fpm->restart();
$site->show('after a restart');
?>
--EXPECT--
a crowd: [5] 1
after a restart: 5 "miss" 1
