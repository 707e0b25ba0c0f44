--TEST--
A long-lived process does not grow, whatever mix of hits, misses, writes, errors and new objects it runs
--SKIPIF--
<?php
echo getenv('SELECTCACHE_VALGRIND') ? 'skip valgrind keeps freed memory' : '';
?>
--INI--
selectcache.local_size=128K
selectcache.shared_size=1M
selectcache.clock_reuse_ms=50
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function SelectCache\stats;
use function Tests\{errorOf, show};

$schema = Fixture::schema();
$resident = fn () => Harness\Memory::kilobytes('VmRSS') * 1024;
$work = function (int $queries) use ($schema) {
    for ($n = 0; $n < $queries; $n++) {
        $db = $n % 10 === 0 ? $schema->database(['persistent' => true]) : $db;
        $db->query('SELECT *, :text AS text FROM item WHERE id IN (:ids)', ['ids' => [1, $n % 40], 'text' => 'é']);
        if ($n % 100 === 0) {
            $db->query('SELECT *, REPEAT(?, 100) AS text FROM shelf', [random_int(0, PHP_INT_MAX)]);
            errorOf(fn () => $db->query('SELECT nothing FROM item WHERE id = ?', [new DateTime()]));
        }
        if ($n % 5000 === 0) {
            $db->transaction(fn () => $db->execute('UPDATE item SET qty = ?', [$n]));
        }
    }
};

$queries = (int) getenv('SELECTCACHE_SOAK_QUERIES') ?: 50_000;
$work(20_000);
$before = [$resident(), memory_get_usage()];
$work($queries);
[$grown, $grownInPhp] = [$resident() - $before[0], memory_get_usage() - $before[1]];
show('flat', $grown < 256 * 1024 ?: $grown, $grownInPhp < 4096 ?: $grownInPhp);
show('mostly hits', stats()['local_hits'] > 0.9 * $queries);
?>
--EXPECT--
flat: true true
mostly hits: true
