--TEST--
Items that are being sent are not evicted, until their readers have stalled too long
--FILE--
<?php
namespace ServerTest;

use Harness\Wait;

require __DIR__ . '/server.inc';

// Too large for the kernel's buffers, so that sending it cannot finish.
$value = str_repeat('v', 8000000);
$pinAll = function ($server) use ($value) {
    $server->command(set('a', $value) . "\r\n" . set('b', $value));
    $readers = [];
    foreach (['a', 'b'] as $key) {
        $readers[] = $reader = narrowConnection($server);
        fwrite($reader, "get $key\r\nquit\r\n");
        fgets($reader);
    }

    return $readers;
};

$server = start(['-m', 16, '-I', '8m', '-t', 2]);
$readers = $pinAll($server);
$reply = $server->command(set('c', $value) . "\r\nmg a s");
check('with all memory in use, a set fails', $reply === "SERVER_ERROR out of memory storing object\r\nHD s8000000\r\n");
fclose($readers[1]);
Wait::until(fn () => $server->command(set('c', $value)) === "STORED\r\n", 'a set to succeed');
check('then the item that nobody reads goes', $server->command("mg a\r\nmg b") === "HD\r\nEN\r\n");

$server = start(['-m', 16, '-I', '8m', '-t', 2, '-o', 'tail_repair_time=1']);
$readers = $pinAll($server);
Wait::until(fn () => $server->command(set('c', $value)) === "STORED\r\n", 'a set to succeed');
check('after tail_repair_time the set succeeds', $server->stats()['tailrepairs'] === 1);
check('and a stalled reader is closed', Wait::until(fn () => $server->stats()['curr_connections'] < 3));
?>
--EXPECT--
with all memory in use, a set fails
then the item that nobody reads goes
after tail_repair_time the set succeeds
and a stalled reader is closed
