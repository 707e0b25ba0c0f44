--TEST--
With require_follower, readers bypass the cache within 5 s of the follower dying or its database hanging
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{Clocks, Following, Time, Wait};
use SelectCache\Outcome;

Time::control();
$following = new Following('CREATE TABLE item (qty INT); INSERT INTO item VALUES (5)');
ini_set('selectcache.require_follower', '1');
$db = $following->schema->database();
$outcome = function () use ($db): Outcome {
    $db->query('SELECT qty FROM item');

    return SelectCache\lastQuery()->outcome;
};
$clocks = new Clocks($following->servers[0]);
$endsWithin5Seconds = function () use ($clocks): bool {
    usleep(200_000); // for a vouch that is on its way
    Time::advance(4.8);

    return !$clocks->isUp('follower');
};

Wait::until(fn () => $outcome() === Outcome::Hit, 'a hit');
$following->follower->kill();
$following->schema->sql('UPDATE item SET qty = 6');
var_dump($endsWithin5Seconds());
var_dump($outcome() === Outcome::Bypass && str_contains(SelectCache\lastQuery()->reason, 'follower'));
echo json_encode($db->query('SELECT qty FROM item')), "\n";

$following->follower->restart();
Wait::until(fn () => $outcome() === Outcome::Hit, 'a hit again');
echo json_encode($db->query('SELECT qty FROM item')), "\n";

// The follower is alive and still connected, but can learn nothing.
$following->database->pause();
var_dump($clocks->isUp('follower'), $endsWithin5Seconds());
$following->database->resume();
var_dump(Wait::until(fn () => $outcome() === Outcome::Hit, 'a hit after the pause'));
?>
--EXPECT--
bool(true)
bool(true)
[{"qty":6}]
[{"qty":6}]
bool(true)
bool(true)
bool(true)
