--TEST--
A database that becomes a replica, and does not log what it replicates, is not vouched for
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{Clocks, DatabaseFiles, Follower, Following, Scratch, Wait};

$following = new Following('CREATE TABLE item (qty INT); INSERT INTO item VALUES (0)', ['log-slave-updates=0']);
$database = $following->database;
$process = $following->follower->process;

// Its primary need not answer.
$source = "MASTER_HOST = '127.0.0.1', MASTER_USER = 'replica', MASTER_PORT = " . Scratch::port();
$database->sql(DatabaseFiles::isMariaDb()
    ? "CHANGE MASTER TO $source"
    : 'CHANGE REPLICATION SOURCE TO ' . str_replace('MASTER', 'SOURCE', $source));
$database->sql('START REPLICA SQL_THREAD');
$process->waitForOutput('trying again');
$clocks = new Clocks($following->servers[0]);
$clocks->lower('follower');

$newcomer = Follower::start($database, $following->servers)->process;
echo $newcomer->wait(), ' ', $newcomer->output();
echo 'vouched: ', json_encode($clocks->isUp('follower')), "\n";

echo 'once it is promoted: ';
$database->sql('STOP REPLICA');
Wait::until(fn () => substr_count($process->output(), 'following') === 2, 'the follower to go on');
$following->expectToSee(1);
?>
--EXPECTF--
1 %s the writes that it replicates out of its binlog. Give --dsn the primary, or set log_%s_updates = ON %s
vouched: false
once it is promoted: 1
