--TEST--
A dead server costs only its own keys, and a restart costs no operation
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

use Harness\{CacheServer, Scratch, Time};

Time::control();
[$live, $dead] = CacheServer::cluster(2);
ini_set('error_log', $log = Scratch::file('log', ''));
$cache = new SelectCache\Cache();
$keyOn = fn ($server) => current(array_filter(range('A', 'z'), fn ($k) => $cache->serverFor($k) === $server->address));
[$here, $there] = [$keyOn($live), $keyOn($dead)];
$cache->setMultiple([$here => 1, $there => 1]);

foreach ([fn () => $cache->increment($here), fn () => $cache->add($here, 2), fn () => $cache->set($here, 3)] as $call) {
    $live->restart();
    echo json_encode($call()), "\n";
}

$dead->kill();
echo json_encode([
    array_values($cache->getMultiple([$here, $there], 'a miss')),
    [$cache->set($there, 1), $cache->add($there, 1), $cache->delete($there), $cache->increment($there)],
    $cache->remember($there, fn () => 'computed'),
]), "\n";

$dead->restart();
Time::advance(2); // the back-off
var_dump($cache->set($there, 1));
echo file_get_contents($log);
?>
--EXPECTF--
1
true
true
[[3,"a miss"],[false,false,false,false],"computed"]
bool(true)
%s is unavailable: Connection refused
%s is available again
