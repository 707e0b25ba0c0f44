--TEST--
-Z and the ssl_ options take effect, and a wrong one stops the start
--FILE--
<?php
namespace ServerTest;

use Harness\{CacheServer, DatabaseFiles, Process, Programs, Scratch, Wait};

require __DIR__ . '/server.inc';

mkdir($folder = Scratch::folder() . '/with space');
DatabaseFiles::writeCertificates($folder);
Process::run(['openssl', 'pkey', '-in', "$folder/server.key", '-outform', 'DER', '-out', "$folder/key.der"]);
$program = Programs::built('selectcached');
$start = fn (string ...$flags) => CacheServer::startWithTls($folder, $flags, $program);
$accepts = function (CacheServer $server, array $options = []) use ($folder): bool {
    $context = stream_context_create(['ssl' => $options + ['cafile' => "$folder/ca.pem"]]);
    $connection = @stream_socket_client($server->address, context: $context);

    return $connection && @fwrite($connection, "mn\r\n") && @fgets($connection) === "MN\r\n";
};
$older = ['crypto_method' => STREAM_CRYPTO_METHOD_TLSv1_2_CLIENT];
$signed = ['local_cert' => "$folder/server.pem", 'local_pk' => "$folder/server.key"];
$selfSigned = ['local_cert' => "$folder/own.pem", 'local_pk' => "$folder/own.key"];
Process::run(['openssl', 'req', '-x509', '-newkey', 'ed25519', '-nodes', '-subj', '/CN=x', '-out', "$folder/own.pem",
    '-keyout', "$folder/own.key"]);

$clear = '127.0.0.1:' . Scratch::port();
$server = $start('-l', "notls:$clear", '-I', '4m', '-o', 'ssl_wbuf_size=16,ssl_kernel_tls');
$inClear = function (string $address): string|false {
    fwrite($connection = stream_socket_client("tcp://$address"), "version\r\n");

    return @fgets($connection);
};
check('TLS 1.3 and 1.2 are served', $accepts($server) && $accepts($server, $older));
$errors = $server->stats()['ssl_handshake_errors'];
check('clear text is not', !str_contains((string) $inClear("127.0.0.1:$server->port"), 'VERSION'));
check('but for notls:', str_starts_with($inClear($clear), 'VERSION'));
$told = [$server->stats()['ssl_handshake_errors'] - $errors, $server->stats('settings')['ssl_enabled']];
check('stats tell', $told === [1, 'yes'], $told);

// The replies outgrow the socket's buffers before the first is read, so writes must be tried again.
$value = random_bytes(3_000_000);
$server->command(set('large', $value));
$connection = $server->connect();
$written = $server->stats()['bytes_written'];
fwrite($connection, str_repeat("mg large v\r\n", 8));
Wait::until(fn () => $server->stats()['bytes_written'] > $written + 100_000, 'the first replies');
$expected = str_repeat("VA 3000000\r\n$value\r\n", 8);
check('a slow reader gets every byte', stream_get_contents($connection, strlen($expected)) === $expected);

// With buffer memory short, it reads less than a record at a time.
$server = $start('-o', 'read_buf_mem_limit=1m');
fwrite($holder = $server->connect(), "set held 0 0 900000\r\n");
$keys = array_map(fn ($n) => "mg k$n q v", range(1, 1000));
check('the rest of a record is not forgotten', $server->command(implode("\r\n", $keys)) === '');

$server = $start('-o', "ssl_min_version=tlsv1.3, ssl_key = $folder/key.der , ssl_keyformat=der");
check('ssl_min_version and ssl_keyformat', $accepts($server) && !$accepts($server, $older));
$server = $start('-o', 'ssl_ciphers=ECDHE-RSA-AES128-GCM-SHA256');
check('ssl_ciphers', $accepts($server, $older) && !$accepts($server, $older + ['ciphers' => 'AES256']));
foreach ([1, 2] as $mode) {
    $server = $start('-o', "ssl_verify_mode=$mode,ssl_ca_cert=$folder/ca.pem");
    $verdicts = array_map(fn ($options) => $accepts($server, $options), [$signed, [], $selfSigned]);
    echo "ssl_verify_mode=$mode, for signed, none and self-signed: ", json_encode($verdicts), "\n";
}
$resumes = fn (CacheServer $server) => str_contains(
    Process::run(['openssl', 's_client', '-tls1_2', '-reconnect', "127.0.0.1:$server->port"]),
    'Reused',
);
check('ssl_session_cache', $resumes($start('-o', 'ssl_session_cache')) && !$resumes($start()));

$chain = "ssl_chain_cert=$folder/server.pem";
$cases = [['-Z'], ['-o', $chain], ['-Z', '-o', $chain], ['-Z', '-o', "$chain,ssl_key=$folder/ca.key"],
    ['-Z', '-o', 'ssl_chain_cert=missing'], ['-Z', '-o', "$chain,ssl_verify_mode=2"], ['-o', 'ssl_min_version=1.2'],
    ['-Z', '-s', 'socket', '-o', $chain], ['-Z', '-o', "$chain,ssl_key=$folder/server.key,ssl_ciphers=none"]];
foreach ($cases as $flags) {
    $process = new Process([$program, '-p', Scratch::port(), ...$flags]);
    echo $process->wait(60), ' ', str_replace("$folder/", '', $process->output());
}
?>
--EXPECTF--
TLS 1.3 and 1.2 are served
clear text is not
but for notls:
stats tell
a slow reader gets every byte
the rest of a record is not forgotten
ssl_min_version and ssl_keyformat
ssl_ciphers
ssl_verify_mode=1, for signed, none and self-signed: [true,true,false]
ssl_verify_mode=2, for signed, none and self-signed: [true,false,false]
ssl_session_cache
64 selectcached: -Z needs -o ssl_chain_cert=FILE
64 selectcached: the ssl_ options need -Z, which turns TLS on
78 selectcached: ssl_key: cannot use server.pem: %s
78 selectcached: ssl_key: cannot use ca.key: key values mismatch
78 selectcached: ssl_chain_cert: cannot use missing: No such file or directory
64 selectcached: ssl_verify_mode needs ssl_ca_cert=FILE, the authorities that may sign for clients
64 selectcached: ssl_min_version must be from 0 (tlsv1.0) to 3 (tlsv1.3), not '1.2'
64 selectcached: -Z is for TCP, so it cannot go with -s
78 selectcached: ssl_ciphers: cannot use none: no cipher match
