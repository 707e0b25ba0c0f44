--TEST--
Connections that take turns inside every read of the database get no stale row, beside writes and DDL
--INI--
selectcache.mysqlnd=all
selectcache.transactions=1
selectcache.clock_reuse_ms=60000
--FILE--
<?php
require __DIR__ . '/coroutines.inc';
require __DIR__ . '/Crowd.inc';

$schema = Tests\Fixture::schema(Tests\Crowd::TABLES);
$crowd = Tests\phpWithCoroutines()(<<<'PHP'
    require $file;
    mt_srand(1);
    $crowd = new Tests\Crowd($login);
    $crowd->run(getenv('SELECTCACHE_SLOW_TESTS') ? 2000 : 80);
    return $crowd;
    PHP, ['file' => __DIR__ . '/Crowd.inc', 'login' => $schema->login()]);
Tests\show('stale', array_slice($crowd->stale, 0, 5));
Tests\show('reads, hits and memoized hits', $crowd->reads, $crowd->hits, $crowd->memoHits);
Tests\show('enough of each', $crowd->reads > 500, $crowd->hits > 50, $crowd->memoHits > 5);
?>
--EXPECTF--
stale: []
reads, hits and memoized hits: %d %d %d
enough of each: true true true
