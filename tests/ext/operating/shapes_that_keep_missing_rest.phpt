--TEST--
A query shape that keeps missing stops using the cache servers, and comes back when it can hit
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Time;
use Tests\Fixture;

use function SelectCache\{lastQuery, stats};
use function Tests\show;

use const Tests\READ;

Time::control();
$schema = Fixture::schema();
$db = $schema->database();
$workloads = [
    'never repeated' => fn (int $i) => $db->query("SELECT label FROM shelf WHERE id = $i"),
    'written constantly' => fn (int $i) => [SelectCache\invalidate('test.item'), $db->query(READ)],
];
foreach ($workloads as $name => $run) {
    for ($i = 0; $i < 2000 && !str_contains(lastQuery()->reason ?? '', 'keep missing'); $i++) {
        $run($i);
    }
    show($name, lastQuery()->outcome->value, lastQuery()->reason);
    $misses = stats()['misses'];
    array_map($run, range(5000, 5499));
    show('few are tried', stats()['misses'] - $misses < 100);
    $db->query('SELECT COUNT(*) FROM shelf');
    show('another shape', lastQuery()->outcome->value);
}
Time::passRepeats();
$read = fn () => $db->query(READ);
show('once the writes stop', $read(), $read(), $schema->server->countDuring($read));
?>
--EXPECT--
never repeated: "bypass" "queries of this shape keep missing, so only a few are tried for now"
few are tried: true
another shape: "miss"
written constantly: "bypass" "queries of this shape keep missing, so only a few are tried for now"
few are tried: true
another shape: "hit"
once the writes stop: [{"qty":5}] [{"qty":5}] 0
