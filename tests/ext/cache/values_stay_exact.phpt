--TEST--
Values come back exactly, in another process and whatever serialize_precision is
--INI--
serialize_precision=5
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

use Harness\{CacheServer, PhpProcess};
use SelectCache\{Cache, Outcome};

CacheServer::cluster(2);
$cycle = new stdClass();
$cycle->self = $cycle;
$values = [
    null, false, true, 0, 8, -1, PHP_INT_MAX, PHP_INT_MIN, 2.5, -2.5, 8.0, -0.0, NAN, -INF, 0.1 + 0.2, 5e-324,
    '', '8', ' 8', "\0\r\nEN\r\n", str_repeat('packed', 500_000), random_bytes(100_000),
    [], [3 => 'a', 'b' => [M_PI, -0.0, NAN, null]], new DateTimeImmutable('2020-02-29'), Outcome::Hit, $cycle,
];
$cache = new Cache();
foreach ($values as $key => $value) {
    $cache->set("$key", $value) || print "$key was not stored\n";
}

ini_set('serialize_precision', '-1');
$read = 'return serialize((new SelectCache\Cache())->get($key, "a miss"))';
$other = PhpProcess::start(['serialize_precision' => -1]);
foreach ($values as $key => $value) {
    $other->run($read, ['key' => "$key"]) === serialize($value) || print "$key changed\n";
}
var_dump($cache->get('absent'), $cache->get('absent', 'a miss'));
?>
--EXPECT--
NULL
string(6) "a miss"
