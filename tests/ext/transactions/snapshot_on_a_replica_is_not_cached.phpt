--TEST--
A snapshot on a replica has changes that no clock has told of, so its reads go to the database
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';
?>
--INI--
selectcache.transactions=1
selectcache.replica_ttl=300
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{DatabaseServer, Door};
use Tests\Fixture;

use function Tests\{awaitHit, show};

use const Tests\{READ, WRITE};

$schema = Fixture::schema(server: DatabaseServer::start(options: ['--read-only']));
$door = Door::open('Database', $schema->login());
awaitHit($schema, $door);
$schema->sql(WRITE);
$door->execute('BEGIN');
show('one state', $door->value(READ), $door->value('SELECT qty + 0 FROM item WHERE id = 1'));
$door->execute('COMMIT');

$door->execute('SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED');
$door->execute('BEGIN');
show('READ COMMITTED still hits', awaitHit($schema, $door));
?>
--EXPECT--
one state: 6 6
READ COMMITTED still hits: [{"qty":6}]
