--TEST--
A worker with autocommit off loads what it needs, so its statements spare other tables, also after DDL
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema};

use function Tests\{awaitHit, show};
use function Tests\Catalog\tenant;

CacheServer::cluster(2);
$schema = Schema::create('CREATE TABLE item (n INT); CREATE TABLE part (n INT); CREATE TABLE bystander (n INT)');
$db = $schema->database();
$bystander = fn () => $db->query('SELECT * FROM bystander');
$count = fn () => $db->queryValue('SELECT COUNT(*) FROM item');
$worker = new PDO(...tenant($schema, 'worker'), options: [PDO::ATTR_AUTOCOMMIT => false]);

foreach (['cold', 'after DDL'] as $round) {
    awaitHit($schema, $bystander);
    awaitHit($schema, $count);
    $worker->exec('INSERT INTO item (n) VALUES (1)');
    $worker->query('SELECT * FROM part')->fetchAll();
    $worker->exec('COMMIT');
    show($round, $count(), $schema->server->countDuring($bystander));
    $db->execute('ALTER TABLE item COMMENT "changed"');
}
?>
--EXPECT--
cold: 1 0
after DDL: 2 0
