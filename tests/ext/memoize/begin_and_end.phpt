--TEST--
Memo::begin() and end() memoize code that is not in a closure, and a memo hears only the code that runs for it
--INI--
selectcache.mysqlnd=marked
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use SelectCache\Memo;
use Tests\Fixture;

use function SelectCache\{cached, lastMemo, lastQuery, memoize};
use function Tests\{show, write};

use const Tests\{READ, WRITE};

$pdo = Fixture::schema()->pdo();
$qty = fn () => $pdo->query(READ)->fetchColumn();

$memo = Memo::begin('page', ttl: 60);
show('first', $memo->hit, $memo->value, $memo->end($qty()), $memo->end('twice'));
$memo = Memo::begin('page');
show('second', $memo->hit, $memo->value, $memo->end('after a hit'));
show('outside again', $qty(), lastQuery()->reason);
$pdo->exec(WRITE);
$memo = Memo::begin('page');
show('after a write', $memo->hit);
$memo->cancel();
show('cancelled', lastMemo()->reason, Memo::begin('page')->hit);
show('dropped', $qty(), lastQuery()->reason);

$outer = Memo::begin('outer');
$inner = Memo::begin('inner');
$outer->end('ends first');
$inner->end($qty());
show('crossed', lastMemo()->tables, Memo::begin('outer')->value, lastMemo()->tables);

$suspended = new Fiber(fn () => memoize('suspended', fn () => [$qty(), Fiber::suspend()]));
$suspended->start();
$pdo->query('SELECT RAND() FROM shelf');
$suspended->resume();
show('suspended', lastMemo()->reason, lastMemo()->tables);

memoize('parent', fn () => (new Fiber($qty))->start());
show('through a fiber that it runs', lastMemo()->tables);

$fiber = new Fiber(fn () => Memo::begin('elsewhere'));
$fiber->start();
show('ended in another fiber', $fiber->getReturn()->end($qty()), lastMemo()->reason);

$memo = cached(fn () => Memo::begin('outlives cached()'), maxStale: 600);
$qty();
$pdo->exec(write(7));
show('after cached() has returned', $qty());

$memo = Memo::begin('whole request');
ob_start(fn ($output) => $output . json_encode($memo->end($output)));
show('behind a buffer', $qty());
ob_end_flush();
?>
--EXPECT--
first: false null true false
second: true 5 false
outside again: 5 "outside cached()"
after a write: false
cancelled: "not stored: it was cancelled" false
dropped: 6 "outside cached()"
crossed: ["test.item"] "ends first" []
suspended: "not in the cache" ["test.item"]
through a fiber that it runs: ["test.item"]
ended in another fiber: false "not stored: it was begun in another fiber or coroutine"
after cached() has returned: 7
behind a buffer: 7
true
