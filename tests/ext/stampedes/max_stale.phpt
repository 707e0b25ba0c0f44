--TEST--
maxStale accepts rows from before a write, but only for so long
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\Time;
use Tests\Fixture;

use function Tests\{awaitHit, doors, expect, logToFile, write};

use const Tests\READ;

Time::control();
logToFile();
$schema = Fixture::schema();
$doors = doors($schema);
$read = fn ($door, int $maxStale) => $door->connection instanceof SelectCache\Database
    ? $door->connection->query(READ, maxStale: $maxStale)[0]['qty']
    : SelectCache\cached(fn () => $door->value(READ), maxStale: $maxStale);

array_map(fn ($door) => awaitHit($schema, $door), $doors);
$doors['Database']->execute(write(6));
foreach ($doors as $name => $door) {
    expect(0, $schema->server->countDuring(fn () => expect(5, $read($door, 200), $name)), "$name, executions");
}
Time::advance(1);
foreach ($doors as $name => $door) {
    expect(6, $read($door, 1), "$name, a second later");
}
$doors['Database']->execute(write(7));
foreach ($doors as $name => $door) {
    expect(7, $door->value(READ), "$name, without maxStale");
}
echo "done\n";
?>
--EXPECT--
done
