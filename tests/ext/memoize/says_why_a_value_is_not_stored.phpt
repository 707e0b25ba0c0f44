--TEST--
A value that rests on anything the cache cannot watch is returned and not stored, and lastMemo() says why
--INI--
selectcache.mysqlnd=off
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function SelectCache\{lastMemo, memoize, uncached};
use function Tests\{show, showError};

use const Tests\{READ, WRITE};

$schema = Fixture::schema();
$db = $schema->database();
$pdo = $schema->pdo();
$twice = function (string $name, callable $compute, ?callable $around = null) {
    $runs = 0;
    $count = function () use ($compute, &$runs) {
        $runs++;

        return $compute();
    };
    $around ??= fn ($work) => $work();
    $around(fn () => memoize($name, $count));
    $around(fn () => memoize($name, $count));
    show($name, $runs, lastMemo()->outcome, lastMemo()->reason);
};

show('before the first', lastMemo());
$twice('no read', fn () => null);
$twice('settings', fn () => [$db->execute("SET time_zone = '+00:00'"), $db->query('SELECT @@SESSION.sql_mode')]);
$twice('a write', fn () => $db->execute(WRITE));
$twice('the time', fn () => $db->query('SELECT NOW()'));
$twice('chance', fn () => $db->query('SELECT RAND()'));
$twice('a locking read', fn () => $db->query(READ . ' FOR UPDATE'));
$twice('an uncached read', fn () => uncached(fn () => $db->query(READ)));
$twice('a spoiled inner value', fn () => memoize('inner', fn () => $db->query('SELECT UUID()')));
$twice('an unseen door', fn () => $pdo->query(READ)->fetchColumn());
$twice('in a transaction', fn () => $db->query(READ), $db->transaction(...));
$twice('in uncached()', fn () => 1, uncached(...));
$twice('a short-lived inner value', fn () => memoize(uniqid(), fn () => 1, ttl: 1));
memoize('lasting', fn () => 1, ttl: 600);
$twice('a short-lived inner hit', fn () => memoize('lasting', fn () => 1, ttl: 1));

showError(fn () => memoize('thrown', fn () => throw new LogicException('no menu')));
show('thrown', lastMemo()->reason, memoize('thrown', fn () => 'menu'));
showError(fn () => memoize('closure', fn () => fn () => 1));
showError(fn () => memoize('', fn () => 1));
showError(fn () => memoize('key', fn () => 1, ttl: 0));
?>
--EXPECTF--
before the first: null
no read: 1 "hit" "from the host tier"
settings: 1 "hit" "from the host tier"
a write: 2 "miss" "not stored: a statement inside it may have written: a write"
the time: 2 "miss" "not stored: a statement inside it was not cached: it uses the present time%S"
chance: 2 "miss" "not stored: a statement inside it was not cached: it calls a function %s"
a locking read: 2 "miss" "not stored: a statement inside it was not cached: it locks rows"
an uncached read: 2 "miss" "not stored: a statement inside it was not cached: inside uncached()"
a spoiled inner value: 2 "miss" "not stored: a statement inside it was not cached: it calls a function %s"
an unseen door: 2 "miss" "not stored: it used PDO or mysqli, which are not seen while selectcache.mysqlnd is off"
in a transaction: 2 "bypass" "a transaction is open"
in uncached(): 2 "bypass" "inside uncached()"
a short-lived inner value: 2 "miss" "not stored: something that it read expires within a second"
a short-lived inner hit: 2 "miss" "not stored: something that it read expires within a second"
LogicException: no menu
thrown: "not stored: an exception was thrown" "menu"
Exception: Serialization of 'Closure' is not allowed
ArgumentException: A key must have from 1 to 65536 bytes, not 0
ArgumentException: ttl must be from 1 to 2592000 seconds (30 days), not 0
