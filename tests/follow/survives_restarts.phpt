--TEST--
The follower outlasts its database and cache servers, and two may run at once
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{Following, Time, Wait};

Time::control();
$following = new Following('CREATE TABLE item (qty INT); INSERT INTO item VALUES (0)');
$first = $following->follower;
$timesFollowing = fn () => substr_count($first->process->output(), 'following');

echo 'a write while it was down: ';
$first->kill();
$following->expectToSee(1, $first->restart(...));
$following->catchUp();

echo 'a write in the gap of a database restart: ';
$first->pause();
$following->database->stop();
$following->database->restart();
$following->expectToSee(2, $first->resume(...));
Wait::until(fn () => $timesFollowing() === 2, 'the follower to reconnect');

echo 'after the old binlogs were removed: ';
$following->database->sql('FLUSH BINARY LOGS');
$following->catchUp();
$following->database->sql($following->database->isMariaDb()
    ? 'FLUSH BINARY LOGS; PURGE BINARY LOGS BEFORE NOW() + INTERVAL 1 DAY'
    : 'RESET BINARY LOGS AND GTIDS');
$following->expectToSee(3);
$following->catchUp();

echo 'after the cache servers restarted: ';
array_map(fn ($server) => $server->restart(), $following->servers);
$following->expectToSee(4);

echo 'with two followers: ';
$second = $following->startFollower();
$connections = $timesFollowing();
$following->expectToSee(5);
var_dump($timesFollowing() === $connections && substr_count($second->process->output(), "\n") === 1);

echo 'with only the second: ';
var_dump($first->stop());
$following->expectToSee(6);
?>
--EXPECT--
a write while it was down: 1
a write in the gap of a database restart: 2
after the old binlogs were removed: 3
after the cache servers restarted: 4
with two followers: 5
bool(true)
with only the second: int(0)
6
