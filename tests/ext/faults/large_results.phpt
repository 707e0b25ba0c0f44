--TEST--
A large result is compressed if that makes it fit, and otherwise returned whole with the reason
--INI--
selectcache.mysqlnd=all
selectcache.local_size=0
selectcache.shared_size=0
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\{awaitHit, doors, expect, logToFile};

use const Tests\READ;

logToFile();
$schema = Fixture::schema();
$schema->sql("CREATE TABLE file (bytes LONGBLOB); INSERT INTO file VALUES ('ten bytes.')");
$doors = doors($schema);
$sql = 'SELECT bytes FROM file';
array_map(fn ($door) => awaitHit($schema, $door, $sql), $doors);

$doors['Database']->execute('UPDATE file SET bytes = ?', [$random = random_bytes(3 << 20)]);
foreach ($doors as $name => $door) {
    foreach (['first', 'second'] as $time) {
        expect(true, $door->value($sql) === $random, "$name, the $time read");
        expect(true, str_contains(SelectCache\lastQuery()->reason, 'too large'), SelectCache\lastQuery()->reason);
    }
    awaitHit($schema, $door);
    expect(5, $door->value(READ), $name);
}

$doors['Database']->execute("UPDATE file SET bytes = REPEAT('abc', 1 << 20)");
foreach ($doors as $name => $door) {
    awaitHit($schema, $door, $sql = 'SELECT bytes AS repeated FROM file');
    expect(true, $door->value($sql) === str_repeat('abc', 1 << 20), "$name, compressed");
}
echo "done\n";
?>
--EXPECT--
done
