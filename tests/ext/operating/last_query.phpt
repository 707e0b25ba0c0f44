--TEST--
lastQuery() and stats() say what became of each statement, and why
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function SelectCache\{lastQuery, stats, uncached};
use function Tests\show;

use const Tests\{READ, WRITE};

function report(): void
{
    $info = lastQuery();
    $known = in_array($info->server, array_column(Fixture::$servers, 'address'), true);
    show($info->outcome->value, $info->reason, $info->tables, $known ?: $info->server, $info->time > 0);
}

$db = Fixture::schema()->database();
show('at first', lastQuery());
foreach ([READ, READ, WRITE, READ, 'SELECT 1 / qty FROM item', 'SELECT 1 FROM information_schema.ENGINES'] as $sql) {
    $db->query($sql);
    report();
}
uncached(fn () => $db->query(READ));
report();
ini_set('selectcache.local_size', '0');
$db->query(READ);
report();
ini_set('selectcache.servers', '');
show('with no servers', $db->query(READ), lastQuery()->reason);
show('totals', array_intersect_key(stats(), array_flip(['hits', 'local_hits', 'misses', 'bypasses', 'ticks'])));
?>
--EXPECTF--
at first: null
miss: "not in the cache" ["test.item"] true true
hit: "from the local tier" ["test.item"] true true
bypass: "a write" ["test.item"] null true
miss: "a change to test.item invalidated it%S" ["test.item"] true true
miss: "not stored: it raised warnings" ["test.item"] true true
bypass: "information_schema is a system schema" [] null true
bypass: "inside uncached()" ["test.item"] null true
hit: "from the host tier" ["test.item"] true true
with no servers: [{"qty":6}] "selectcache.servers is empty"
totals: {"hits":2,"local_hits":2,"misses":3,"bypasses":4,"ticks":1}
