--TEST--
Without a log a write ticks before and after its statement, but a rapid run of writes to one table needs fewer ticks
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\CacheServer;
use Tests\Fixture;

use function Tests\show;

use const Tests\WRITE;

Fixture::$servers = CacheServer::cluster(2, program: 'memcached');
$db = Fixture::schema()->database();
$ticksOf = function (array $writes, int $pause = 0) use ($db): int {
    usleep(20_000);
    $before = Fixture::$servers[0]->stats()['cmd_set'];
    foreach ($writes as $write) {
        $db->execute($write);
        usleep($pause);
    }

    return Fixture::$servers[0]->stats()['cmd_set'] - $before;
};
// Once a second the hosts' check of their clock servers sets keys too.
$fewestTicksOf = fn (...$arguments) => min(array_map(fn () => $ticksOf(...$arguments), [1, 2, 3]));
$db->execute(WRITE);
show('with a pause between', $fewestTicksOf([WRITE, WRITE], 20_000));
show('to two tables', $fewestTicksOf([WRITE, "UPDATE shelf SET label = 'east'"]));
$ticks = $ticksOf(array_fill(0, 200, WRITE));
show('200 in a row', $ticks > 200 && $ticks < 400);
?>
--EXPECT--
with a pause between: 4
to two tables: 4
200 in a row: true
