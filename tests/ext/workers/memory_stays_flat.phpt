--TEST--
A worker does not grow over its requests, while rows are shared, replaced, evicted and held
--SKIPIF--
<?php
echo getenv('SELECTCACHE_VALGRIND') ? 'skip valgrind keeps freed memory' : '';
?>
--INI--
selectcache.local_size=128K
selectcache.shared_size=1M
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function SelectCache\{beginRequest, memoize, stats};
use function Tests\{show, write};

$db = Fixture::schema()->database();
$resident = fn () => Harness\Memory::kilobytes('VmRSS') * 1024;
$serve = function (int $requests) use ($db): int {
    for ($n = $hits = 0; $n < $requests; $n++) {
        beginRequest();
        $held[$n % 5] = $db->query('SELECT *, REPEAT(?, 1000) AS text FROM item', [$n % 10 === 0 ? $n % 300 : 1]);
        memoize('label', fn () => $db->queryValue('SELECT label FROM shelf WHERE id = 1'));
        $n % 200 === 0 && $db->execute(write($n));
        $hits += stats()['local_hits'];
    }

    return $hits;
};

$requests = getenv('SELECTCACHE_SLOW_TESTS') ? 1_000_000 : 4000;
$serve(2000);
$before = [$resident(), memory_get_usage()];
$hits = $serve($requests);
[$grown, $grownInPhp] = [$resident() - $before[0], memory_get_usage() - $before[1]];
show('flat', $grown < 512 * 1024 ?: $grown, $grownInPhp < 64 * 1024 ?: $grownInPhp);
show('mostly hits', $hits > 0.8 * $requests);
?>
--EXPECT--
flat: true true
mostly hits: true
