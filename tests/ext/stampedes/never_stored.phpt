--TEST--
Visitors of what was not stored last time do not queue, and share one run again once it has been stored
--INI--
selectcache.lease_ms=600000
selectcache.secret=shared
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\Wait;
use Tests\Fixture;

use function Tests\{otherProcess, show};

const VISITORS = 4;

$schema = Fixture::schema();
$cache = new SelectCache\Cache();
$crowd = array_map(fn () => otherProcess('Database', $schema->login()), range(1, VISITORS));
$finish = fn (array $visitors) => array_map(fn ($visitor) => $visitor->finish(), $visitors);

// Each run ends only when $together have begun, or arrived if it is to be stored.
$visit = function (string $way, int $together, bool $stores) use ($cache, $crowd, $finish): int {
    $cache->deleteMultiple(['runs', 'arrived']);
    $visitors = array_slice($crowd, 0, $together);
    foreach ($visitors as $visitor) {
        $visitor->begin(<<<'PHP'
            $cache = new SelectCache\Cache();
            $cache->increment('arrived');
            $work = function () use ($cache, $door, $together, $stores) {
                $door->query('SELECT qty FROM item');
                $cache->increment('runs');
                Harness\Wait::until(fn () => $cache->get($stores ? 'arrived' : 'runs') === $together, 'the others');
                usleep(50_000);
                return $stores ? 1 : throw new DomainException();
            };
            try {
                $way === 'memoize' ? SelectCache\memoize('page', $work) : $cache->remember('page', $work);
            } catch (DomainException) {
            }
            PHP, compact('way', 'together', 'stores'));
    }
    $finish($visitors);

    return $cache->get('runs');
};
foreach (['memoize', 'remember'] as $way) {
    $runs = [$visit($way, 1, false), $visit($way, VISITORS, false), $visit($way, VISITORS, false)];
    $runs[] = $visit($way, 1, true);
    $way === 'memoize' ? SelectCache\invalidate('test.item') : $cache->delete('page');
    show($way, ...[...$runs, $visit($way, VISITORS, true)]);
}

// A result with a warning is never stored.
$sql = 'SELECT qty + label FROM item, shelf';
$waiting = fn () => count(array_keys(array_column($schema->sql('SHOW FULL PROCESSLIST'), 'Info'), $sql));
array_map(fn ($visitor) => $visitor->run('$door->query("SELECT qty, label FROM item, shelf")'), $crowd);
foreach ([[$crowd[0]], array_slice($crowd, 1)] as $visitors) {
    $schema->sql('LOCK TABLES item WRITE');
    array_map(fn ($visitor) => $visitor->begin('$door->query($sql)', ['sql' => $sql]), $visitors);
    Wait::until(fn () => $waiting() === count($visitors), 'all to run it');
    show('running at once', $waiting());
    $schema->sql('UNLOCK TABLES');
    $finish($visitors);
}
?>
--EXPECT--
memoize: 1 4 4 1 1
remember: 1 4 4 1 1
running at once: 1
running at once: 3
