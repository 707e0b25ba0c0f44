--TEST--
Joins to a parent, lists, cascades, binary keys, ENUM, DATE, views and AFTER triggers spare other rows, by every door
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';
?>
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
selectcache.ttl=3600
--FILE--
<?php

require __DIR__ . '/Forum.inc';

use Harness\{CacheServer, Door, Schema, Time};
use Tests\{Forum, Trial};

Time::control();
CacheServer::cluster(2);
$schema = Schema::create(Forum::TABLES);
foreach (Trial::ROUNDS as [$name, $binds]) {
    [$reader, $writer] = [Door::open($name, $schema->login()), Door::open($name, $schema->login())];
    $reader->execute("SET sql_mode = ''");
    $write = fn (array $statements) => array_map(fn (array $each) => $writer->execute(...$each), $statements);
    Forum::play($name . ($binds ? ', bound' : ''), $schema, $reader, $binds, $write);
}
?>
--EXPECT--
Database: 45 spared, 74 changed
Database, bound: 45 spared, 74 changed
PDO emulated, bound: 45 spared, 74 changed
PDO native, bound: 45 spared, 74 changed
mysqli query: 45 spared, 74 changed
mysqli prepared, bound: 45 spared, 74 changed
