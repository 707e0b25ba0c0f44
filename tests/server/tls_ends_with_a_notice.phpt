--TEST--
The server and the extension end TLS with a close notice, which neither waits for
--FILE--
<?php
namespace ServerTest;

use Harness\{CacheServer, DatabaseFiles, PhpProcess, Process, Programs, Scratch, Wait};

require __DIR__ . '/server.inc';

DatabaseFiles::writeCertificates($folder = Scratch::folder());
$server = CacheServer::startWithTls($folder, ['-t', 1, '-o', 'idle_timeout=1'], Programs::built('selectcached'));
$notices = fn (string $output) => preg_match_all('/^<<<.*close_notify/m', $output);
$client = 'printf "$1" | openssl s_client -msg -ign_eof $2 "$3"';
foreach (['quit' => 'quit\r\n', 'an idle connection' => 'mn\r\n'] as $name => $request) {
    foreach (['-tls1_2', '-tls1_3'] as $version) {
        $process = new Process(['sh', '-c', $client, 'sh', $request, $version, "127.0.0.1:$server->port"]);
        $status = $process->wait(60);
        echo "$name, $version: status $status, ", $notices($process->output()), " notice\n";
    }
}

// The only worker has no room to write the notice.
$server->command(set('large', random_bytes(1_000_000)));
$kicks = $server->stats()['idle_kicks'];
fwrite($stalled = $server->connect(), str_repeat("mg large v\r\n", 100));
var_dump(Wait::until(fn () => $server->stats()['idle_kicks'] > $kicks, 'the stalled reader to be closed'));

$port = Scratch::port();
$peer = new Process(
    ['openssl', 's_server', '-msg', '-naccept', 1, '-accept', "127.0.0.1:$port",
        '-cert', "$folder/server.pem", '-key', "$folder/server.key"],
    descriptors: [['pipe', 'r'], ['pipe', 'w'], ['redirect', 1]],
);
while (!in_array(fgets($peer->pipes[1]), ["ACCEPT\n", false], true)) {
}
$php = PhpProcess::start([
    'selectcache.tls_ca' => "$folder/ca.pem",
    'selectcache.timeout_ms' => 60000,
    'error_log' => "$folder/log",
]);
$php->begin('(new SelectCache\Cache([$address]))->get("key");', ['address' => "tls://127.0.0.1:$port"]);
while (($line = fgets($peer->pipes[1])) !== false && !str_starts_with($line, 'mg ')) {
}
fwrite($peer->pipes[0], "not a reply\r\n");
$php->finish();
echo 'from the extension: ', $notices(stream_get_contents($peer->pipes[1])), " notice\n";
?>
--EXPECT--
quit, -tls1_2: status 0, 1 notice
quit, -tls1_3: status 0, 1 notice
an idle connection, -tls1_2: status 0, 1 notice
an idle connection, -tls1_3: status 0, 1 notice
bool(true)
from the extension: 1 notice
