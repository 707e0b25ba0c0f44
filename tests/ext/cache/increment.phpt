--TEST--
increment() is atomic, and agrees with get() and set() on both sides of zero
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

use Harness\{CacheServer, PhpProcess};

[$server] = CacheServer::cluster(1);
$cache = new SelectCache\Cache();

echo json_encode([$cache->increment('n'), $cache->increment('n', -5), $cache->get('n')]), "\n";
echo json_encode([$cache->increment('n', 10), $cache->get('n'), $cache->increment('n', 0)]), "\n";
echo json_encode([$cache->increment('below', -3, ttl: 2000), $cache->increment('below', ttl: 9000)]), "\n";
echo round((int) substr($server->command('mg sc:value1:below t'), strlen('HD t')), -2), "\n";

foreach ([[PHP_INT_MAX, 1], [PHP_INT_MIN, -1], [-1, PHP_INT_MIN], ['7', 1], [7.0, 1]] as [$value, $step]) {
    $cache->set('n', $value);
    try {
        $cache->increment('n', $step);
    } catch (SelectCache\ArgumentException $error) {
        echo $error->getMessage(), $cache->get('n') === $value ? "; unchanged\n" : "; changed\n";
    }
}

$counters = array_map(fn () => PhpProcess::start(), range(1, 3));
foreach ($counters as $counter) {
    $counter->begin('$cache = new SelectCache\Cache(); return array_map(fn () => $cache->increment("c"), $turns)', [
        'turns' => range(1, 200),
    ]);
}
$seen = array_merge(...array_map(fn ($counter) => $counter->finish(), $counters));
sort($seen);
var_dump($seen === range(1, 600));
?>
--EXPECT--
[1,-4,-4]
[6,6,6]
[-3,-2]
2000
The sum does not fit in an integer; unchanged
The sum does not fit in an integer; unchanged
The sum does not fit in an integer; unchanged
The key's value is not an integer; unchanged
The key's value is not an integer; unchanged
bool(true)
