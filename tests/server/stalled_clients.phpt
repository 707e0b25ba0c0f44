--TEST--
Clients that stall, never read or send endless lines cost bounded memory and starve nobody
--FILE--
<?php
namespace ServerTest;

use Harness\Wait;

require __DIR__ . '/server.inc';

$server = start(['-m', 8, '-o', 'read_buf_mem_limit=4']);
$server->command(set('small', str_repeat('s', 4000)) . "\r\n" . set('kept', 'old'));
$value = str_repeat('v', 1000000);
$serves = fn () => $server->command(set('big', $value) . "\r\nmg big s") === "STORED\r\nHD s1000000\r\n";
$before = residentMegabytes($server);

$uploaders = array_map(fn () => $server->connect(), range(1, 100));
array_map(fn ($connection) => @fwrite($connection, substr(set('kept', $value), 0, -100)), $uploaders);
Wait::until(fn () => $server->stats()['shed_connections'] >= 90, 'stalled uploads to be closed');
check('100 stalled uploads leave room for another', $serves());
check('and evict nothing', $server->stats()['evictions'] === 0);
$uploaders = [];
Wait::until(fn () => $server->stats()['curr_connections'] === 1, 'the hang-ups to be noticed');
check('hanging up mid-value changes nothing', $server->command('mg kept v') === "VA 3\r\nold\r\n");

$deaf = array_map(fn () => narrowConnection($server), range(1, 20));
array_map(fn ($connection) => fwrite($connection, 'get' . str_repeat(' small big', 2000) . "\r\n"), $deaf);
array_map(fgets(...), $deaf);
check('20 clients that ask for 2 GB each and do not read hold up nobody', $serves());

$amounts = [];
foreach (['x', 'get '] as $start) {
    $connection = $server->connect();
    for ($sent = fwrite($connection, $start); $sent < 1e9 && @fwrite($connection, str_repeat('k ', 50000));) {
        $sent += 100000;
    }
    $amounts[] = $sent;
}
check('endless lines are cut off', max($amounts) < 1e8, $amounts);
$connection = $server->connect();
fwrite($connection, str_repeat('x', 16385));
check('with the reason', stream_get_contents($connection) === "CLIENT_ERROR line too long\r\n");
check('memory stays bounded', residentMegabytes($server) - $before < 40, residentMegabytes($server) - $before);
?>
--EXPECT--
100 stalled uploads leave room for another
and evict nothing
hanging up mid-value changes nothing
20 clients that ask for 2 GB each and do not read hold up nobody
endless lines are cut off
with the reason
memory stays bounded
