--TEST--
An announcement holds its connection open and outlives it, and readers learn of a connection that was turned away
--FILE--
<?php
namespace ServerTest;

use Harness\{CacheServer, DatabaseFiles, Process, Programs, Scratch, Wait};

require __DIR__ . '/server.inc';

const ANNOUNCE = "la n I0000000000000001 C0000000000000007 NYQ==\r\n";

/** The seconds until the server's end of a connection is probed, as the kernel tells. */
function nextProbe(CacheServer $server, $connection): float
{
    $ports = [$server->port, substr(strrchr(stream_socket_get_name($connection, false), ':'), 1)];
    $pattern = vsprintf('/:%04X \w+:%04X 01 \S+ 02:(\w+)/', $ports);
    $timer = fn () => preg_match($pattern, file_get_contents('/proc/net/tcp'), $found) ? $found : false;

    return hexdec(Wait::until($timer, 'a keep-alive timer')[1]) / 100;
}

DatabaseFiles::writeCertificates($folder = Scratch::folder());
$ask = fn ($connection, string $request) => fwrite($connection, $request) ? fgets($connection) : false;
$flags = ['-t', 1, '-o', 'idle_timeout=1'];
$withTls = CacheServer::startWithTls($folder, $flags, Programs::built('selectcached'));
foreach (['clear' => start($flags), 'TLS' => $withTls] as $name => $server) {
    $ask($writer = $server->connect(), ANNOUNCE);
    $ask($other = $server->connect(), "mn\r\n");
    $probes = [nextProbe($server, $writer), nextProbe($server, $other)];
    check("$name: only the writer is probed within 10 s", $probes[0] <= 10 && $probes[1] > 10, $probes);
    check("$name: only the other is closed as idle", @fgets($other) === false && $ask($writer, "mn\r\n") === "MN\r\n");
}

$server = start();
$code = '$c = stream_socket_client($argv[1]); fwrite($c, $argv[2]); echo fgets($c); sleep(600);';
$writer = new Process([Programs::php(), '-r', $code, "tcp://$server->address", ANNOUNCE]);
$writer->waitForOutput('HD');
$writer->kill();
Wait::until(fn () => $server->stats()['curr_connections'] === 1, 'the end of its connection');
check("a killed writer's announcement stays open", readLog($server->connect(), 'n')->open === [[7, 'a']]);
$server->command('lt n I0000000000000001 C0000000000000007');
check('until another ticks it', readLog($server->connect(), 'n')->open === []);

$server = start(['-c', 2]);
$reader = Wait::until(fn () => @$ask($connection = $server->connect(), "mn\r\n") === "MN\r\n" ? $connection : false);
Wait::until(function () use ($server, $ask, &$second) {
    return @$ask($second = $server->connect(), "mn\r\n") === "MN\r\n";
});
$before = readLog($reader, 'n');
echo rtrim(fgets($server->connect())), "\n";
$after = readLog($reader, "n $before->position");
check('by then the floor has risen', $after->floor > $before->to && ($after->flags & 64) !== 0, $after);

$start = hrtime(true);
$address = '127.0.0.1:' . Scratch::port();
$process = new Process([Programs::built('selectcached'), '-l', $address]);
do {
    $refusedAt = $triedAt ?? $start;
    $triedAt = hrtime(true);
} while (!($connection = @stream_socket_client("tcp://$address")) && $triedAt - $start < 60e9);
$ask($connection, "mn\r\n");
check('a new server is silent for 20 ms', hrtime(true) - $refusedAt >= 20e6, hrtime(true) - $refusedAt);
?>
--EXPECT--
clear: only the writer is probed within 10 s
clear: only the other is closed as idle
TLS: only the writer is probed within 10 s
TLS: only the other is closed as idle
a killed writer's announcement stays open
until another ticks it
ERROR Too many open connections
by then the floor has risen
a new server is silent for 20 ms
