--TEST--
remember() computes once, keeps false and null, and stores nothing when the callback throws
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

Harness\CacheServer::cluster(2);
$cache = new SelectCache\Cache();

foreach (['false' => false, 'null' => null, 'list' => [1]] as $key => $value) {
    $cache->remember($key, fn () => $value);
    echo json_encode($cache->remember($key, fn () => 'computed again')), "\n";
}
echo $cache->remember('outer', fn () => $cache->remember('inner', fn () => 'in') . ' and out'), "\n";
try {
    $cache->remember('k', fn () => throw new LogicException('no value'));
} catch (LogicException $error) {
    echo $error->getMessage(), ', ', $cache->get('k', 'a miss'), "\n";
}
?>
--EXPECT--
false
null
[1]
in and out
no value, a miss
