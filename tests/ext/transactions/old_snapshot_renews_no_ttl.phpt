--TEST--
What a transaction stores is as old as its snapshot, so the TTL still ends rows that a write from outside outdated
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';
?>
--INI--
selectcache.transactions=1
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{PhpProcess, Time};
use Tests\Fixture;

use function Tests\show;

use const Tests\{READ, WRITE};

Time::control();
$schema = Fixture::schema();
[$worker, $page] = [$schema->database(), $schema->database()];
$elsewhere = PhpProcess::start();
$page->query(READ . ' + 1');

$worker->execute('SET autocommit = 0');
$worker->query(READ . ' + 1');
$worker->query('SELECT RAND() FROM item');
$schema->sql(WRITE);
Time::advance(2.1);

show('past the TTL', $worker->queryValue(READ, ttl: 2), $page->queryValue(READ, ttl: 2));
show('within it', $worker->queryValue(READ . ' + 0', ttl: 600));
show('a reader with a shorter one', $page->queryValue(READ . ' + 0', ttl: 2));
$worker->query(READ . ' - 0', ttl: 600);
show('and in another process', $elsewhere->run(
    'return (new SelectCache\Database(...$login))->queryValue($sql, ttl: 2)',
    ['login' => $schema->login(), 'sql' => READ . ' - 0'],
));
?>
--EXPECT--
past the TTL: 5 6
within it: 5
a reader with a shorter one: 6
and in another process: 6
