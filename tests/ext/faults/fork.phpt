--TEST--
A forked child has connections and ticks of its own
--SKIPIF--
<?php echo extension_loaded('pcntl') ? '' : 'skip needs the pcntl extension'; ?>
--INI--
selectcache.invalidation=tables
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

[$server] = Harness\CacheServer::cluster(1);
$cache = new SelectCache\Cache();
$cache->setMultiple(['parent' => 'P', 'child' => 'C']);
$inChild = function (callable $work): int {
    $child = pcntl_fork();

    return $child > 0 ? $child : exit($work());
};
$exitCode = fn (int $child) => pcntl_waitpid($child, $status) > 0 ? pcntl_wexitstatus($status) : null;

$exitCode($inChild(fn () => 0));
var_dump($cache->get('parent'));

$mixUps = fn ($key, $value) => count(array_filter(range(1, 1000), fn () => $cache->get($key) !== $value));
$child = $inChild(fn () => min($mixUps('child', 'C'), 100));
var_dump($mixUps('parent', 'P'), $exitCode($child), SelectCache\stats()['failures']);

$tick = fn () => (int) !SelectCache\invalidate('test.item');
$marks = [];
foreach ([$tick, fn () => $exitCode($inChild($tick)), fn () => $exitCode($inChild($tick)), $tick] as $step) {
    $step();
    $marks[] = (new Harness\Clocks($server))->mark('test.item');
}
echo count(array_unique($marks)), " ticks\n";
?>
--EXPECT--
string(1) "P"
int(0)
int(0)
int(0)
4 ticks
