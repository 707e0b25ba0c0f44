--TEST--
A large result is compressed if that makes it fit, and otherwise returned whole with the reason
--INI--
selectcache.mysqlnd=all
selectcache.local_size=0
--FILE--
<?php

require __DIR__ . '/../item.inc';

Harness\CacheServer::cluster(2);
$schema = item_schema();
$schema->sql("CREATE TABLE file (bytes LONGBLOB); INSERT INTO file VALUES ('ten bytes.')");
$doors = doors($schema);
$sql = 'SELECT bytes FROM file';
array_map(fn ($door) => warm($schema, $door, $sql), $doors);

$doors['Database']->execute('UPDATE file SET bytes = ?', [$random = random_bytes(3 << 20)]);
foreach ($doors as $name => $door) {
    foreach (['first', 'second'] as $time) {
        expect(true, $door->value($sql) === $random, "$name, the $time read");
        expect(true, str_contains(SelectCache\lastQuery()->reason, 'too large'), SelectCache\lastQuery()->reason);
    }
    warm($schema, $door);
    expect(5, $door->value(READ), $name);
}

$doors['Database']->execute("UPDATE file SET bytes = REPEAT('abc', 1 << 20)");
foreach ($doors as $name => $door) {
    warm($schema, $door, $sql = 'SELECT bytes AS repeated FROM file');
    expect(true, $door->value($sql) === str_repeat('abc', 1 << 20), "$name, compressed");
}
echo "done\n";
?>
--EXPECT--
done
