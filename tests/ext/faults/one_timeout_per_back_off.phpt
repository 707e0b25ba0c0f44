--TEST--
A paused server delays a worker once per back-off, and the rest keep giving hits
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\{awaitHit, doors, expect, logToFile, write};

use const Tests\READ;

logToFile();
$servers = Harness\CacheServer::cluster(3);
$schema = Fixture::schema();
$doors = doors($schema);
array_map(fn ($door) => awaitHit($schema, $door), $doors);

ini_set('selectcache.timeout_ms', '300');
$servers[0]->pause();
$start = microtime(true);
foreach (range(6, 25) as $qty) {
    foreach ($doors as $name => $door) {
        $door->execute(write($qty));
        expect($qty, $door->value(READ), $name);
    }
}
$timeouts = SelectCache\stats()['failures'];
var_dump($timeouts >= 1 && $timeouts <= 1 + (microtime(true) - $start));
echo substr_count(file_get_contents(ini_get('error_log')), "{$servers[0]->address} is unavailable"), " report\n";

$isHit = function (int $n) use ($schema, $doors) {
    $read = fn () => $doors['Database']->query("SELECT label AS l$n FROM shelf");
    $read();

    return $schema->server->countDuring($read) === 0;
};
var_dump(count(array_filter(range(1, 40), $isHit)) >= 10);
?>
--EXPECT--
bool(true)
1 report
bool(true)
