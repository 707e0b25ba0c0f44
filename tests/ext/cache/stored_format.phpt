--TEST--
The stored bytes are the same on every PHP, and damaged ones are a miss
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

[$server] = Harness\CacheServer::cluster(1);
$cache = new SelectCache\Cache();
$stored = fn () => substr(strstr($server->command('mg sc:value1:k v'), "\r\n"), 2, -2);

foreach ([-2, false, -2.5, 'text', [1.5]] as $value) {
    $cache->set('k', $value);
    echo is_int($value) ? $stored() : bin2hex($stored()), "\n";
}

$cache->set('k', str_repeat('compressible ', 1000));
$sound = $stored();
echo strlen($sound) < 200 ? "compressed\n" : "not compressed\n";

$misses = 0;
for ($i = 0; $i < strlen($sound); $i++) {
    foreach ([substr($sound, 0, $i), substr_replace($sound, ~$sound[$i], $i, 1)] as $damaged) {
        $server->command('ms sc:value1:k ' . strlen($damaged) . "\r\n$damaged");
        $misses += $cache->get('k', 'a miss') === 'a miss';
    }
}
var_dump($misses === 2 * strlen($sound), $cache->remember('k', fn () => 'mended'), $cache->get('k'));
?>
--EXPECT--
18446744073709551614
669c2d8c3800
64f977e2ef0000000000000004c0
73fbf6f30e0074657874
702fa11b1100613a313a7b693a303b643a312e353b7d
compressed
bool(true)
string(6) "mended"
string(6) "mended"
