--TEST--
A malformed binary packet gets what memcached answers, and damages nothing
--FILE--
<?php
namespace ServerTest;

use Harness\{CacheServer, Programs};

require __DIR__ . '/server.inc';

$packet = fn (int $opcode, int $key, int $extras, string $body) =>
    pack('CCnCx3Nx12', 0x80, $opcode, $key, $extras, strlen($body)) . $body;
$cases = [
    'a get without a key' => $packet(0x00, 0, 0, ''),
    'a get with a value' => $packet(0x00, 4, 0, 'keptvalue'),
    'a set without extras' => $packet(0x01, 4, 0, 'keptvalue'),
    'a key of 251 bytes' => $packet(0x00, 251, 0, str_repeat('k', 251)),
    'a key longer than the body' => $packet(0x04, 9, 0, 'kept') . 'extra',
    'a flush with a key' => $packet(0x08, 4, 0, 'kept'),
    'a wrong magic byte' => $packet(0x0a, 0, 0, '') . str_pad("flush_all\r\n", 24),
];
$servers = [start(), CacheServer::start([], Programs::installed('memcached'))];
$servers[0]->command(set('kept', 'safe'));
foreach ($cases as $name => $bytes) {
    [$ours, $stock] = array_map(function ($server) use ($bytes) {
        fwrite($connection = $server->connect(), $bytes);

        return stream_get_contents($connection);
    }, $servers);
    check("$name: closed after \"" . substr($ours, 24) . '"', $ours === $stock, bin2hex($stock));
}
transcript($servers[0], 'get kept');
?>
--EXPECT--
a get without a key: closed after "Invalid arguments"
a get with a value: closed after "Invalid arguments"
a set without extras: closed after "Invalid arguments"
a key of 251 bytes: closed after "Invalid arguments"
a key longer than the body: closed after "Unknown command"
a flush with a key: closed after "Invalid arguments"
a wrong magic byte: closed after ""
get kept => VALUE kept 0 4|safe|END
