--TEST--
A failed handshake fails no query, lets nothing be stored, and is logged with its cause
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, DatabaseFiles, Process, Scratch};
use Tests\Fixture;

use function Tests\{expect, logToFile, otherProcess};

use const Tests\READ;

DatabaseFiles::writeCertificates($ours = Scratch::folder());
DatabaseFiles::writeCertificates($theirs = Scratch::folder());
$locking = ['-aes256', '-passout', 'pass:x'];
Process::run(['openssl', 'pkey', '-in', "$ours/server.key", ...$locking, '-out', "$ours/locked.key"]);
$open = CacheServer::startWithTls($ours, ['-l', '127.0.0.2']);
$strict = CacheServer::startWithTls($ours, ['-o', "ssl_verify_mode=2,ssl_ca_cert=$ours/ca.pem"]);
$plain = CacheServer::start();
ini_set('selectcache.servers', $plain->address);
$schema = Fixture::schema();

$ca = ['tls_ca' => "$ours/ca.pem"];
$cases = [
    'another authority' => [$open->address, ['tls_ca' => "$theirs/ca.pem"]],
    "the system's authorities" => [$open->address, []],
    'another address' => ["tls://127.0.0.2:$open->port", $ca],
    'another name' => ["tls://0x7f000001:$open->port", $ca],
    'no certificate of ours' => [$strict->address, $ca],
    "a stranger's" => [$strict->address, $ca + ['tls_cert' => "$theirs/server.pem", 'tls_key' => "$theirs/server.key"]],
    'no such file' => [$open->address, ['tls_ca' => "$ours/missing.pem"]],
    'the wrong key' => [$open->address, $ca + ['tls_cert' => "$ours/server.pem", 'tls_key' => "$ours/ca.key"]],
    'a locked key' => [$open->address, $ca + ['tls_cert' => "$ours/server.pem", 'tls_key' => "$ours/locked.key"]],
    'a key alone' => [$open->address, $ca + ['tls_key' => "$ours/server.key"]],
    'a server without TLS' => ["tls://$plain->address", $ca + ['timeout_ms' => 300]],
    'a client without TLS' => ["127.0.0.1:$open->port", []],
];
foreach ($cases as $name => [$address, $settings]) {
    logToFile();
    $ini = [];
    foreach ($settings + ['servers' => $address, 'timeout_ms' => 5000] as $setting => $value) {
        $ini["selectcache.$setting"] = $value;
    }
    $php = otherProcess('Database', $schema->login(), $ini);
    expect([5, 5], $php->run('return [$door->value($sql), $door->value($sql)]', ['sql' => READ]), $name);
    expect(false, $php->run('return openssl_error_string()'), "$name, PHP's own errors");
    preg_match('/ is unavailable: (.*)/', file_get_contents(ini_get('error_log')), $cause);
    echo "$name: ", str_replace($ours, '', $cause[1]), "\n";
}
echo 'items: ', array_sum(array_map(fn ($server) => $server->stats()['total_items'], [$open, $strict, $plain])), "\n";
?>
--EXPECTF--
another authority: its TLS certificate is refused: %s
the system's authorities: its TLS certificate is refused: unable to get local issuer certificate
another address: its TLS certificate is refused: IP address mismatch
another name: its TLS certificate is refused: hostname mismatch
no certificate of ours: TLS failed: %s alert certificate required
a stranger's: TLS failed: %s alert %s
no such file: cannot use the TLS authorities "/missing.pem": No such file or directory
the wrong key: cannot use the TLS key "/ca.key": key values mismatch
a locked key: cannot use the TLS key "/locked.key": %s
a key alone: there is a TLS key but no certificate
a server without TLS: %STLS%s
a client without TLS: %s
items: 0
