--TEST--
A read of the present time is kept for now_ttl, only for readers who allow that, and writes invalidate it
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{Door, Time};
use Tests\Fixture;

use function SelectCache\{cached, lastQuery};
use function Tests\{show, showError, warm};

const DUE = 'SELECT qty FROM item WHERE id = 1 AND NOW() > 0';

Time::control();
$fixtures = Fixture::all('CREATE VIEW today AS SELECT qty, CURDATE() AS day FROM item');
Fixture::eachDoor(function (Fixture $fixture, Door $door) {
    ini_set('selectcache.now_ttl', '0');
    show('by default', $fixture->caches(DUE), lastQuery()->reason);
    show('inside cached()', cached(fn () => $fixture->caches(DUE), nowTtl: 60));
    show('and outside it again', $fixture->caches(DUE));

    ini_set('selectcache.now_ttl', '60');
    show('by the setting', $fixture->caches(DUE), $fixture->caches('SELECT * FROM today'));
    show('not with nowTtl: 0', cached(fn () => $fixture->caches(DUE), nowTtl: 0));
    show('nor with RAND()', $fixture->caches(DUE . ' ORDER BY RAND()'));
    $door->execute(Tests\WRITE);
    show('after a write', $door->value(DUE));
    $door->execute('SET timestamp = 1000 + 1');
    show('on a stopped clock', $fixture->caches(DUE));
}, $fixtures);

ini_set('selectcache.now_ttl', '0');
$db = $fixtures[0]->schema->database();
$time = fn (int $nowTtl) => $db->queryValue('SELECT NOW(6) FROM item LIMIT 1', nowTtl: $nowTtl);
$first = warm(fn () => $time(60));
Time::advance(1);
$second = $time(1);
show('a reader with a shorter nowTtl sees the time move', $second !== $first);
Time::advance(1);
show('its entry expires for all', $time(60) !== $second);

showError(fn () => $db->query(DUE, nowTtl: -1));
showError(fn () => cached(fn () => 1, nowTtl: -1));
?>
--EXPECT--
by default: false "it uses the present time"
inside cached(): true
and outside it again: false
by the setting: true true
not with nowTtl: 0: false
nor with RAND(): false
after a write: 6
on a stopped clock: false
a reader with a shorter nowTtl sees the time move: true
its entry expires for all: true
ArgumentException: nowTtl must be from 0 to 2592000 seconds (30 days), not -1
ArgumentException: nowTtl must be from 0 to 2592000 seconds (30 days), not -1
