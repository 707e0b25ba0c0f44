--TEST--
A follower that is connected but behind the binlog says so, and stops vouching until it has caught up
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, Clocks, DatabaseServer, Follower, PhpProcess, Schema, Scratch, Wait};

$server = CacheServer::start();
$schema = Schema::create('CREATE TABLE item (qty INT)', server: DatabaseServer::start(binlog: true));

// A relay that holds back the second connection, which is the binlog's, while a file exists.
$hold = Scratch::folder() . '/hold';
$port = Scratch::port();
$relay = PhpProcess::withoutExtension();
$relay->run('$listener = stream_socket_server("tcp://127.0.0.1:$port");', ['port' => $port]);
$relay->begin(<<<'PHP'
    for ($ends = ['listener' => $listener];;) {
        clearstatcache();
        $ready = file_exists($hold) ? array_diff_key($ends, [3 => true]) : $ends;
        $none = null;
        stream_select($ready, $none, $none, 0, 20_000);
        foreach ($ready as $index => $socket) {
            if ($socket === $listener) {
                array_push($ends, stream_socket_accept($listener), stream_socket_client("tcp://127.0.0.1:$target"));
            } else {
                fwrite($ends[$index ^ 1], stream_socket_recvfrom($socket, 65536));
            }
        }
    }
    PHP, ['hold' => $hold, 'target' => $schema->server->port]);

$follower = Follower::start(DatabaseServer::at($port, $schema->server->folder), [$server]);
$follower->process->waitForOutput('following');
$clocks = new Clocks($server);

$isTicked = $clocks->watch('test.item');
touch($hold);
$schema->sql('DO SLEEP(0.1); INSERT INTO item VALUES (1)');
Wait::until(fn () => !$clocks->isUp('follower'), 'the vouch to end', 8);
echo 'behind: ', json_encode(['ticked' => $isTicked(), 'vouched' => $clocks->isUp('follower')]), "\n";

unlink($hold);
Wait::until(fn () => $clocks->isUp('follower'), 'a vouch');
echo 'caught up: ', json_encode(['ticked' => $isTicked(), 'vouched' => $clocks->isUp('follower')]), "\n";
$follower->process->waitForOutput('caught up');
echo strstr($follower->process->output(), 'is more');
?>
--EXPECT--
behind: {"ticked":false,"vouched":false}
caught up: {"ticked":true,"vouched":true}
is more than 2 s behind, waiting for the binlog to arrive
selectcache-follow: has caught up
