--TEST--
phpinfo() says whether the cache can be used, names the clock servers, and hides secrets
--EXTENSIONS--
mysqlnd
--INI--
selectcache.secret=hunter2
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\CacheServer;

function info(string $rows): void
{
    ob_start();
    (new ReflectionExtension('selectcache'))->info();
    $info = ob_get_clean();
    echo implode("\n", preg_grep("/^($rows)|hunter2/", explode("\n", $info))), "\n";
}

Tests\logToFile();
ini_set('selectcache.credentials', 'php:hunter2');
info('Query|PDO|Clock|selectcache.(secret|credentials)');
ini_set('selectcache.credentials', '');
$servers = CacheServer::cluster(3);
info('Query|PDO|Clock servers');
ini_set('selectcache.require_follower', '1');
info('Query');
$servers[0]->kill();
$servers[1]->kill();
info('Query|PDO');
?>
--EXPECTF--
Query cache => inactive: selectcache.servers is empty
PDO and mysqli (mysqlnd) => inactive: selectcache.servers is empty
Clock servers => none
Clock reuse => off, because this is no web request, and the script has not called beginRequest()
selectcache.credentials => (set) => no value
selectcache.secret => (set) => (set)
Query cache => active
PDO and mysqli (mysqlnd) => active
Clock servers => 127.0.0.1:%d, 127.0.0.1:%d
Query cache => inactive: selectcache.require_follower is on and no follower is up to date
Query cache => inactive: no clock server answers
PDO and mysqli (mysqlnd) => inactive: no clock server answers
