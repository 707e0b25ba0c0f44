--TEST--
Reads, invalidations and large values cross TLS, also after a restart and a fork
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, DatabaseFiles, Scratch};
use Tests\Fixture;

use function Tests\{awaitHit, doors, logToFile, otherProcess, show, write};

use const Tests\READ;

logToFile();
DatabaseFiles::writeCertificates($folder = Scratch::folder());
$servers = [
    CacheServer::startWithTls($folder, ['-I', '8m', '-o', "ssl_verify_mode=2,ssl_ca_cert=$folder/ca.pem"]),
    CacheServer::startWithTls($folder, ['-I', '8m']),
];
ini_set('selectcache.servers', "{$servers[0]->address}, tls://localhost:{$servers[1]->port}");
ini_set('selectcache.timeout_ms', '5000');
ini_set('selectcache.tls_ca', "$folder/ca.pem");
ini_set('selectcache.tls_cert', "$folder/server.pem");
ini_set('selectcache.tls_key', "$folder/server.key");

$schema = Fixture::schema();
$door = doors($schema)['Database'];
$other = otherProcess('Database', $schema->login());
awaitHit($schema, $door);
$readElsewhere = fn () => $other->run('return $door->value($sql)', ['sql' => READ]);
show('SELECTs of another process', $schema->server->countDuring($readElsewhere));
$door->execute(write(6));
show('after a write', $readElsewhere());

foreach ($servers as $server) {
    $cache = new SelectCache\Cache([$server->address]);
    $values = array_map(random_bytes(...), [1, 16_000, 16_384, 70_000, 5_000_000]);
    $values = array_combine(['a', 'b', 'c', 'd', 'e'], $values);
    show('values', $cache->setMultiple($values), $cache->getMultiple(array_keys($values)) === $values);
}

$child = pcntl_fork();
if ($child === 0) {
    exit($cache->get('b') === $values['b'] ? 0 : 1);
}
pcntl_waitpid($child, $status);
show('a child, and then its parent', $status, $cache->get('b') === $values['b']);
show('failures', SelectCache\stats()['failures']);

$servers[0]->restart();
$door->execute(write(7));
show('after a restart', $readElsewhere());
awaitHit($schema, $door);
show('reports', substr_count(file_get_contents(ini_get('error_log')), 'unavailable'));
?>
--EXPECT--
SELECTs of another process: 0
after a write: 6
values: true true
values: true true
a child, and then its parent: 0 true
failures: 0
after a restart: 7
reports: 0
