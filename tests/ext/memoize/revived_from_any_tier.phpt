--TEST--
A value is revived by entries in the worker, on its host or on the cache servers, and only with their password
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{PhpProcess, Time};
use Tests\Fixture;

use function Tests\show;

Time::control();
$schema = Fixture::schema();
$db = $schema->database();
$reads = array_map(fn ($least) => "SELECT COUNT(*) FROM item WHERE qty > -$least", range(1, 20));
$qty = 10;
$writeAndReadAgain = function () use ($db, $reads, &$qty) {
    $db->execute('UPDATE item SET qty = ? WHERE id = 1', [++$qty]);
    Time::passRepeats();
    array_map($db->queryValue(...), $reads);
    Time::advance(1); // the servers have stored them by then
};
$visit = fn (PhpProcess $host, string $key, ?array $named = null) => $host->run(<<<'PHP'
    $waits = SelectCache\stats()['waits'];
    $sum = SelectCache\memoize($key, function () use ($login, $reads) {
        return array_sum(array_map((new SelectCache\Database(...$login))->queryValue(...), $reads));
    }, login: $named ?? $login);
    $isHit = SelectCache\lastMemo()->outcome === SelectCache\Outcome::Hit;

    return [$sum, $isHit ? SelectCache\stats()['waits'] - $waits : 'computed'];
    PHP, ['login' => $schema->login(), 'key' => $key, 'reads' => $reads, 'named' => $named]);
$fewWaits = fn (array $visited, int $most) => [$visited[0], is_int($visited[1]) && $visited[1] <= $most];

$host = PhpProcess::start();
$visit($host, 'page');
$visit($host, 'page');
$writeAndReadAgain();
show('20 entries from the cache servers, in one wait between two readings', $fewWaits($visit($host, 'page'), 4));
show('the next hit', $visit($host, 'page'));

$bare = PhpProcess::start(['selectcache.shared_size' => 0, 'selectcache.local_size' => 0]);
$visit($bare, 'page');
$writeAndReadAgain();
show('a value that is only on a cache server', $fewWaits($visit($bare, 'page'), 4));

// Whoever knows the named login can open the value, and must not find the keys of another's entries in it.
$other = [$schema->login()[0], 'guest', 'another password'];
foreach (['host' => $host, 'worker' => PhpProcess::start(['selectcache.shared_size' => 0])] as $tier => $process) {
    $visit($process, 'named otherwise', $other);
    $writeAndReadAgain();
    show('under another password, not from the cache servers', $visit($process, 'named otherwise', $other));
    $writeAndReadAgain();
    $visit($process, uniqid(), $other);
    show("but from the $tier", $fewWaits($visit($process, 'named otherwise', $other), 2));
}
?>
--EXPECT--
20 entries from the cache servers, in one wait between two readings: [60,true]
the next hit: [60,1]
a value that is only on a cache server: [60,true]
under another password, not from the cache servers: [60,"computed"]
but from the host: [60,true]
under another password, not from the cache servers: [60,"computed"]
but from the worker: [60,true]
