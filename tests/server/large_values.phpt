--TEST--
Values of several pages come back whole, and an oversized one damages nothing
--FILE--
<?php
namespace ServerTest;

require __DIR__ . '/server.inc';

$server = start(['-m', 32, '-I', '8m']);
$value = random_bytes(3500000);
$reply = $server->command(set('a', $value) . "\r\nappend a 0 0 3500001\r\n$value!\r\nprepend a 0 0 1\r\n<\r\nmg a v");
check('appending keeps every byte', $reply === str_repeat("STORED\r\n", 3) . "VA 7000002\r\n<$value$value!\r\n");

$commands = str_repeat("flush_all\r\n", 800000);
$reply = $server->command(set('b', 'old') . "\r\n" . set('b', $commands) . "\r\nmg b\r\nmg a");
check('an oversized set is skipped, and drops the old value', $reply === "STORED\r\n"
    . "SERVER_ERROR object too large for cache\r\nEN\r\nHD\r\n", $reply);

$connection = $server->connect();
fwrite($connection, pack('CCnCx3Nx12x8', 0x80, 0x01, 1, 8, 9 + strlen($commands)) . "b$commands");
fwrite($connection, pack('CCx22', 0x80, 0x17));
$reply = stream_get_contents($connection);
check('in binary too', unpack('@6/nstatus', $reply)['status'] === 3 && substr($reply, 24) === 'Too large.', $reply);

$stored = 0;
foreach (range(1, 30) as $key) {
    $stored += $server->command(set("key$key", substr($value, 0, $key * 100000))) === "STORED\r\n";
}
check('a full cache keeps taking them', $stored === 30 && $server->stats()['evictions'] > 0, $stored);
check('within -m', $server->stats('slabs')['total_malloced'] <= 32 << 20);

$keys = implode(' ', array_map(fn ($number) => "missing:$number", range(1, 200000)));
$reply = $server->command(set('last', 'x') . "\r\nget $keys last");
check('one get takes 200,000 keys', $reply === "STORED\r\nVALUE last 0 1\r\nx\r\nEND\r\n", $reply);
?>
--EXPECT--
appending keeps every byte
an oversized set is skipped, and drops the old value
in binary too
a full cache keeps taking them
within -m
one get takes 200,000 keys
