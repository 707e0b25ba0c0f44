--TEST--
30 readers of a slow query cause one execution: cold, expired and after a write
--INI--
selectcache.mysqlnd=all
selectcache.lease_ms=30000
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{Door, Time, Wait};
use Tests\Fixture;

use function Tests\{awaitTableLock, doors, expect, logToFile, otherProcess, write};

use const Tests\READ;

Time::control();
logToFile();
$schema = Fixture::schema();
$doors = doors($schema);
$cache = new SelectCache\Cache();
$crowd = array_map(fn () => otherProcess('Database', $schema->login()), range(1, 30));

// A table lock keeps the query slow until the whole crowd has asked.
$rush = function (string $name, string $sql, int $qty, int $microseconds = 30_000) use ($schema, $crowd, $cache) {
    $cache->delete('arrived');
    $schema->sql('LOCK TABLES item WRITE');
    foreach ($crowd as $reader) {
        $reader->begin(<<<'PHP'
            $door = $door->name === $name ? $door : Harness\Door::open($name, $login);
            (new SelectCache\Cache())->increment('arrived');
            return $door->value($sql);
            PHP, ['name' => $name, 'sql' => $sql]);
    }
    Wait::until(fn () => $cache->get('arrived') === count($crowd), 'the crowd');
    awaitTableLock($schema); // or its host would learn that the query is quick, and take no lease next time
    usleep($microseconds);
    $schema->sql('UNLOCK TABLES');
    expect(array_fill(0, count($crowd), $qty), array_map(fn ($reader) => $reader->finish(), $crowd), $name);
};
$expectOneExecution = function (string $round, string $name, string $sql, mixed ...$more) use ($schema, $rush) {
    $commands = $schema->server->commandsDuring(fn () => $rush($name, $sql, ...$more));
    $count = count(array_intersect($commands, ["Query $sql", "Execute $sql"]));
    expect(1, $count, "$name, $round, executions");
};

$expiring = 'SELECT qty AS expiring FROM item WHERE id = 1';
ini_set('selectcache.ttl', '1');
array_map(fn ($door) => $door->query($expiring), $doors);
ini_restore('selectcache.ttl');

foreach (Door::names() as $name) {
    $expectOneExecution('cold', $name, READ, 5, $name === 'Database' ? 1_000_000 : 30_000);
}
Time::advance(2);
foreach (Door::names() as $name) {
    $expectOneExecution('expired', $name, $expiring, 5);
}
$doors['Database']->execute(write(6));
Time::passRepeats();
foreach (Door::names() as $name) {
    $expectOneExecution('after a write', $name, READ, 6);
}

$cache->delete('arrived');
foreach ($crowd as $reader) {
    $reader->begin(<<<'PHP'
        $cache = new SelectCache\Cache();
        $cache->increment('arrived');
        $compute = fn () => Harness\Wait::until(fn () => $cache->get('arrived') === 30) ? $cache->increment('runs') : 0;
        return $cache->remember('slow', $compute);
        PHP);
}
echo 'remember(): ', json_encode(array_count_values(array_map(fn ($reader) => $reader->finish(), $crowd))), "\n";
?>
--EXPECT--
remember(): {"1":30}
