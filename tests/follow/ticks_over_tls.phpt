--TEST--
The follower ticks over TLS with a certificate of its own, and says why a handshake failed
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, Clocks, DatabaseFiles, DatabaseServer, Follower, Schema, Scratch, Wait};

DatabaseFiles::writeCertificates($folder = Scratch::folder());
$server = CacheServer::startWithTls($folder, ['-o', "ssl_verify_mode=2,ssl_ca_cert=$folder/ca.pem"]);
$schema = Schema::create('CREATE TABLE item (qty INT)', server: DatabaseServer::start(binlog: true));
$flags = ['--timeout-ms', 5000, '--cache-tls-ca', "$folder/ca.pem"];

$follower = Follower::start($schema->server, [$server], $flags);
$follower->process->waitForOutput('certificate required');
$follower->stop();

array_push($flags, '--cache-tls-cert', "$folder/server.pem", '--cache-tls-key', "$folder/server.key");
Follower::start($schema->server, [$server], $flags)->process->waitForOutput('following');
$isTicked = (new Clocks($server))->watch('test.item');
$schema->sql('INSERT INTO item VALUES (1)');
var_dump(Wait::until($isTicked));
?>
--EXPECT--
bool(true)
