--TEST--
A page that reads with NOW() is stored and depends on those rows, but every render asks the database
--SKIPIF--
<?php

require __DIR__ . '/../ext/precision/skip_without_log.inc';
require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Harness\Schema;
use Tests\Pages\Site;

$site = Site::start(['selectcache.mysqlnd' => 'all']);
$schema = Schema::create('CREATE TABLE hold (id INT PRIMARY KEY, until DATETIME);
    INSERT INTO hold VALUES (1, NOW() + INTERVAL 1 DAY)');
$connect = '$db = new PDO(...' . var_export($schema->login(), true) . ');';
$read = '$db->query("SELECT COUNT(*) FROM hold WHERE until > NOW()")->fetchColumn()';

$path = $site->page("$connect echo $read;");
$site->show('first', $path);
$site->show('second', $path);
$schema->database()->execute('INSERT INTO hold VALUES (2, NOW() + INTERVAL 1 DAY)');
$site->show('after a write', $path);

// To the cache, this is as if the time had passed.
$schema->sql('UPDATE hold SET until = NOW() - INTERVAL 1 DAY');
$site->show('later', $path);
$site->show('another page', $site->page("$connect echo $read;"));
echo 'SELECTs for two such reads: ', $schema->server->countDuring(
    fn () => $site->get($site->page("$connect echo $read, $read;")),
), "\n";
$site->showSecond('inside memoize()', "$connect echo SelectCache\\memoize('key', fn () => $read);");
?>
--EXPECT--
first: 200 [miss] 1
second: 200 [hit] 1
after a write: 200 [miss; a change to test.hold invalidated it] 2
later: 200 [hit] 2
another page: 200 [miss] 0
SELECTs for two such reads: 2
inside memoize(): 200 [miss; not stored: a statement was not cached: it uses the present time] 0
