--TEST--
A reader whose lease holder on another host has died goes to the database: at once, unless on stock memcached
--INI--
selectcache.mysqlnd=all
selectcache.lease_ms=30000
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{Door, Programs};
use Tests\Fixture;

use function Tests\{awaitHit, awaitStatement, doors, expect, logToFile, otherProcess};

logToFile();
Programs::usesStockMemcached() && ini_set('selectcache.lease_ms', '100');
$schema = Fixture::schema();
foreach (doors($schema) as $name => $door) {
    awaitHit($schema, $door, 'SELECT label FROM shelf');
    $sql = 'SELECT qty AS q' . array_search($name, Door::names()) . ' FROM item WHERE id = 1';
    $holder = otherProcess($name, $schema->login(), ['selectcache.lease_ms' => 30_000]);
    $holder->run('$door->query("SELECT qty FROM item")'); // now it has the table's record

    $schema->sql('LOCK TABLES item WRITE');
    $holder->begin('$door->query($sql)', ['sql' => $sql]);
    awaitStatement($schema, $sql);
    $holder->kill();
    $schema->sql('UNLOCK TABLES');

    expect(5, $door->value($sql), $name);
    expect(true, SelectCache\lastQuery()->time < 20, "$name waited less than the lease lasts");
    awaitHit($schema, $door, $sql);
}
echo "done\n";
?>
--EXPECT--
done
