--TEST--
A clock that is lost starts again with a token that it never had
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../item.inc';

$servers = Harness\CacheServer::cluster(2);
$schema = item_schema();
$loseClock = function () use ($servers) {
    foreach ($servers as $server) {
        expect("HD\r\n", $server->command('md sc:clock:test.item'), 'deleting the clock');
    }
};

$qty = 5;
foreach (doors($schema) as $name => $door) {
    warm($schema, $door);
    $loseClock();
    warm($schema, $door);
    $loseClock();
    $door->execute(write(++$qty));
    $loseClock();
    expect($qty, $door->value(READ), $name);
}
echo "done\n";
?>
--EXPECT--
done
