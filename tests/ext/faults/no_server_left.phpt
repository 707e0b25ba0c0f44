--TEST--
With every cache server dead, queries go to the database and say why
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\{awaitHit, doors, expect, logToFile, write};

use const Tests\READ;

logToFile();
$servers = Harness\CacheServer::cluster(2);
$schema = Fixture::schema();
$doors = doors($schema);
array_map(fn ($door) => awaitHit($schema, $door), $doors);
array_map(fn ($server) => $server->kill(), $servers);

$qty = 5;
foreach ($doors as $name => $door) {
    $schema->sql(write(++$qty));
    expect($qty, $door->value(READ), "$name, an outside write");
    expect(true, str_contains(SelectCache\lastQuery()->reason, 'server'), SelectCache\lastQuery()->reason);
    expect(1, $door->execute(write(++$qty)), "$name, a write");
}
var_dump(SelectCache\invalidate('test.item'));
?>
--EXPECT--
bool(false)
