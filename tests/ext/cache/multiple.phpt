--TEST--
The multiple operations take any iterable and cost one wait
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

Harness\CacheServer::cluster(3);
$cache = new SelectCache\Cache();
$pairs = function () use ($cache) {
    yield 'a' => false;
    yield 7 => $cache->get('absent', 'seven');
    yield 'a' => null;
};

var_dump($cache->setMultiple($pairs()));
echo json_encode($cache->getMultiple(new ArrayIterator(['z', '7', 'a', 7]), 'a miss')), "\n";
var_dump($cache->deleteMultiple(['a', 'z']));
echo json_encode($cache->getMultiple(['a', 7], 'a miss')), "\n";
echo json_encode([$cache->getMultiple([]), $cache->setMultiple([]), $cache->deleteMultiple([])]), "\n";

$many = array_map(fn ($number) => str_repeat("$number,", 50), range(0, 9999));
$waits = SelectCache\stats()['waits'];
var_dump($cache->setMultiple($many), $cache->getMultiple(array_keys($many)) === $many);
echo SelectCache\stats()['waits'] - $waits, " waits\n";
?>
--EXPECT--
bool(true)
{"z":"a miss","7":"seven","a":null}
bool(true)
{"a":"a miss","7":"seven"}
[[],true,true]
bool(true)
bool(true)
2 waits
