--TEST--
TLS is used when asked for, verified unless told not to, and never dropped in silence
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{DatabaseServer, Scratch};
use SelectCache\Database;
use Tests\Fixture;

use function Tests\{errorOf, show, warm};

use const Tests\READ;

$plain = Fixture::schema();
$server = DatabaseServer::start(tls: true, options: ['--connect-timeout=300']);
$schema = Fixture::schema(server: $server);
$schema->sql("CREATE USER holder IDENTIFIED BY 'secret' REQUIRE X509; GRANT SELECT ON item TO holder");
Harness\DatabaseFiles::writeCertificates($stranger = Scratch::folder());
$encrypted = fn (Database $db) => $db->query("SHOW STATUS LIKE 'Ssl_cipher'")[0]['Value'] !== '';
$ca = ['tlsCa' => $server->caFile];

show('not asked for', $encrypted($schema->database()));
show('verified', $encrypted($schema->database($ca)));
show('unverified', $encrypted($schema->database(['tlsVerify' => false])));
// Newer MariaDB servers prove themselves by the password, and newer libraries trust loopback.
if ($server->isMariaDb() && version_compare($schema->sql('SELECT @@version AS v')[0]['v'], '11.4', '<')) {
    errorOf(fn () => $encrypted($schema->database(['tls' => true]))) === 2026 || show('any authority', 'accepted');
}
show('another authority', errorOf(fn () => $encrypted($schema->database(['tlsCa' => "$stranger/ca.pem"]))));
$otherName = new Database(str_replace('127.0.0.1', '127.1', $schema->dsn), $schema->user, $schema->password, $ca);
show('another name', errorOf(fn () => $encrypted($otherName)));
if ($server->isMariaDb()) {
    errorOf(fn () => $encrypted($plain->database(['tlsVerify' => false]))) === 2026 || show('no TLS', 'accepted');
}

$certificate = ['tlsCert' => "$server->folder/server.pem", 'tlsKey' => "$server->folder/server.key"];
$holder = fn (array $options) => (new Database($schema->dsn, 'holder', 'secret', $options))->query(READ);
show('with a certificate', warm(fn () => $holder($ca + $certificate)));
show('without, though the rows are cached', errorOf(fn () => $holder($ca)));

$id = fn () => $schema->database($ca + ['persistent' => true])->query('SELECT CONNECTION_ID()');
show('persistent', $id() === $id());
?>
--EXPECT--
not asked for: false
verified: true
unverified: true
another authority: 2026
another name: 2026
with a certificate: [{"qty":5}]
without, though the rows are cached: 1045
persistent: true
