--TEST--
A computation that ends without a value to store keeps nobody waiting
--INI--
selectcache.mysqlnd=all
selectcache.lease_ms=30000
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, PhpProcess};
use Tests\Fixture;

use function Tests\{doors, expect, logToFile};

logToFile();
CacheServer::cluster(1);
$schema = Fixture::schema();
$cache = new SelectCache\Cache();
$expectNoWait = function (string $what, callable $work) {
    $start = microtime(true);
    $work();
    expect(true, microtime(true) - $start < 25, "no wait after $what");
};

$endings = [
    'an exception' => 'throw new Exception()',
    'exit' => 'exit',
    'a fatal error' => 'str_repeat("x", 1 << 30)',
    'a value that cannot be serialized' => 'fn () => 1',
    'a value that is too large' => 'random_bytes(2 << 20)',
];
foreach ($endings as $key => $code) {
    $holder = PhpProcess::start(['memory_limit' => '32M', 'display_errors' => 0]);
    $holder->begin("(new SelectCache\\Cache())->remember(\$key, fn () => $code)", ['key' => $key]);
    $holder->stop();
    $expectNoWait($key, fn () => expect('mine', $cache->remember($key, fn () => 'mine'), $key));
}

foreach (doors($schema) as $name => $door) {
    foreach (['SELECT absent FROM item', 'SELECT qty + label FROM item, shelf'] as $sql) {
        $read = function () use ($door, $sql) {
            try {
                $door->query($sql);
            } catch (Exception $error) {
                expect(1054, Harness\Door::errorCode($error), $sql);
            }
        };
        $read();
        $expectNoWait("$sql through $name", $read);
    }
}
echo "done\n";
?>
--EXPECT--
done
