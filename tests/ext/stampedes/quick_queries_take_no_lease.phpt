--TEST--
A new query takes its lease in its one wait, and one that is known to be quick takes none
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\CacheServer;
use Tests\Fixture;

use function SelectCache\{lastQuery, stats};
use function Tests\{otherProcess, show};

[$server] = CacheServer::cluster(1);
$schema = Fixture::schema();
$db = $schema->database();
$db->query('SELECT id FROM item');

// A lease is deleted when it ends. Cache's own trip comes after all that was sent without waiting.
$cost = function (string $sql, array $parameters = []) use ($db, $server): array {
    $leases = fn () => (new SelectCache\Cache())->get('nothing') ?? $server->stats()['delete_hits'];
    [$leasesBefore, $waitsBefore] = [$leases(), stats()['waits']];
    $db->query($sql, $parameters);

    return [lastQuery()->outcome, 'waits' => stats()['waits'] - $waitsBefore, 'leases' => $leases() - $leasesBefore];
};
// A busy machine can make a query slow, and its server seem due for a look.
$cheapest = fn (callable $attempt) => min(array_map($attempt, range(1, 20)));

show('new', ...array_values($cheapest(fn ($n) => $cost("SELECT qty AS a$n FROM item"))));

$other = otherProcess('Database', $schema->login());
show('quick, and found', ...array_values($cheapest(function ($n) use ($cost, $other) {
    $sql = "SELECT qty AS b$n FROM item WHERE id = ?";
    $cost($sql, [1]);
    $other->run('$door->query($sql, [2]); (new SelectCache\Cache())->get("nothing")', ['sql' => $sql]);

    return $cost($sql, [2]);
})));
?>
--EXPECT--
new: "miss" 1 1
quick, and found: "hit" 1 0
