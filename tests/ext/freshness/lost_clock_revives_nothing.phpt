--TEST--
A clock that vanishes, before and after a write, never comes back with an old value
--INI--
selectcache.mysqlnd=all
selectcache.invalidation=tables
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, Clocks, Door, Programs, Time};
use Tests\Fixture;

use function Tests\{awaitHit, logToFile, show, write};

use const Tests\READ;

Time::control();
logToFile();
[$entries, $first, $second] = CacheServer::cluster(3);
ini_set('selectcache.servers', $entries->address);
ini_set('selectcache.clock_servers', "$first->address,$second->address");

Fixture::eachDoor(function (Fixture $test, Door $door) use ($first, $second) {
    $clock = "{$test->schema->name}.item";
    $losses = [
        'forgotten' => fn (CacheServer $server) => Programs::usesStockMemcached()
            ? $server->command("delete sc:clock:$clock") === "DELETED\r\n"
            : $server->command('flush_all') && (new Clocks($server))->log($clock)->notes($clock) === [],
        'restarted' => fn (CacheServer $server) => $server->restart() ?? true,
    ];
    $qty = 5;
    foreach ($losses as $name => $lose) {
        Time::passRepeats();
        show('warm', awaitHit($test->schema, fn () => $door->value(READ)));
        show($name, array_map($lose, [$first, $second]));
        $test->elsewhere(write(++$qty));
        show("$name again", array_map($lose, [$first, $second]));
        show('read', $door->value(READ));
    }
});
?>
--EXPECT--
warm: 5
forgotten: [true,true]
forgotten again: [true,true]
read: 6
warm: 6
restarted: [true,true]
restarted again: [true,true]
read: 7
