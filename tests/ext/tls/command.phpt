--TEST--
The selectcache command works over TLS, and its doctor names the cause of a failed handshake whatever error_log is
--FILE--
<?php

require __DIR__ . '/../operating/command.inc';

use Harness\{CacheServer, DatabaseFiles, Scratch, Wait};
use Tests\Fixture;

use function Tests\{command, inWorker, metrics, show};

DatabaseFiles::writeCertificates($folder = Scratch::folder());
$server = CacheServer::startWithTls($folder);
ini_set('selectcache.servers', $server->address);
ini_set('selectcache.timeout_ms', '5000');
ini_set('selectcache.tls_ca', "$folder/ca.pem");

inWorker(Fixture::schema()->login(), '$db->query("SELECT qty FROM item");');
Wait::until(fn () => metrics()['misses'] > 0, 'the counts');
show('misses', metrics()['misses']);
show('doctor', command(['doctor'])[0]);

[$status, $text] = command(['doctor'], ['selectcache.servers' => "tls://0x7f000001:$server->port"]);
show('with another name', $status);
echo implode(preg_grep('/TLS/', explode("\n", $text))), "\n";
?>
--EXPECTF--
misses: 1
doctor: 0
with another name: 1
selectcache: cache server tls://%s is unavailable: its TLS certificate is refused: hostname mismatch
