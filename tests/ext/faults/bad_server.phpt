--TEST--
Whatever one cache server does, every query succeeds and sees every write
--INI--
selectcache.mysqlnd=all
selectcache.shared_size=0
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, Relay};
use Tests\Fixture;

use function Tests\{doors, expect, logToFile, write};

use const Tests\READ;

logToFile();
[$bad, $good] = CacheServer::cluster(2);
$schema = Fixture::schema();
$doors = doors($schema);
$qty = 5;

// Each read is spelled in several ways, so that both servers hold entries.
$check = function (string $when) use ($doors, &$qty) {
    foreach ($doors as $name => $door) {
        foreach (range(1, 4) as $n) {
            expect([["q$n" => $qty]], $door->query("SELECT qty AS q$n FROM item WHERE id = 1"), "$name, $when");
            expect('south', $door->value("SELECT label AS l$n FROM shelf WHERE id = 2"), "$name, $when");
        }
    }
};

$faults = [
    Relay::CUT_OFF, Relay::HANGING_UP, Relay::LATE, Relay::DRIPPING, Relay::GARBAGE, Relay::TRUNCATING,
    Relay::REPEATING, Relay::DAMAGING, Relay::OVERSIZED,
];
foreach ($faults as $fault) {
    // A new address is one that this process is not backing off from. New settings also empty its local tier.
    $relay = new Relay($bad->port);
    ini_set('selectcache.servers', "$relay->address,$good->address");
    ini_set('selectcache.local_size', '0');
    ini_set('selectcache.timeout_ms', '5000');
    $check("before $fault");

    // Where no failure is expected, load must not make one.
    ini_set('selectcache.timeout_ms', $fault === Relay::DAMAGING ? '5000' : '200');
    $failures = SelectCache\stats()['failures'];
    $relay->become($fault);
    $check($fault);
    foreach ($doors as $name => $door) {
        $door->execute(write(++$qty));
        expect($qty, $door->value(READ), "$name, its own write, $fault");
    }
    $check("$fault, after writes");
    echo "$fault: ", SelectCache\stats()['failures'] > $failures ? 'noticed' : 'only misses', "\n";
}
?>
--EXPECT--
cut off: noticed
hanging up: noticed
late: noticed
dripping: noticed
sending garbage: noticed
truncating replies: noticed
repeating replies: noticed
damaging values: only misses
announcing huge values: noticed
