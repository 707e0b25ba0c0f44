--TEST--
A write whose process changes its namespace meanwhile is given up, and so keeps its rows from hitting for only a minute
--EXTENSIONS--
mysqli
--SKIPIF--
<?php require __DIR__ . '/../precision/skip_without_log.inc'; ?>
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\Time;
use Tests\Fixture;

use function Tests\{awaitHit, otherProcess, show};

use const Tests\{READ, WRITE};

Time::control();
$schema = Fixture::schema();
$db = $schema->database();
$read = fn () => $db->queryValue(READ);
awaitHit($schema, $read);
$writer = otherProcess('mysqli query', $schema->login());
$writer->run(<<<'PHP'
    $door->connection->query($sql, MYSQLI_ASYNC);
    ini_set('selectcache.namespace', 'another');
    (new SelectCache\Database(...$login))->query('SELECT label FROM shelf');
    $door->connection->reap_async_query();
    PHP, ['sql' => WRITE, 'login' => $schema->login()]);
show('meanwhile', $read(), SelectCache\lastQuery()->outcome);
Time::advance(61);
show('a minute later', awaitHit($schema, $read));
?>
--EXPECT--
meanwhile: 6 "bypass"
a minute later: 6
