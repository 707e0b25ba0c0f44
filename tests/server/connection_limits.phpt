--TEST--
It serves 10,000 connections, and past a limit refuses clearly without spinning
--FILE--
<?php
namespace ServerTest;

use Harness\{Process, Wait};

require __DIR__ . '/server.inc';

$hardLimit = posix_getrlimit()['hard openfiles'];
posix_setrlimit(POSIX_RLIMIT_NOFILE, $hardLimit, $hardLimit);
$count = min(10000, $hardLimit - 100);
$ask = fn ($connection) => @fwrite($connection, "mn\r\n") ? fgets($connection) : false;
$refusal = "ERROR Too many open connections\r\n";

$server = start(['-t', 2, '-c', $count + 1]);
Wait::until(fn () => $server->stats()['curr_connections'] === 1);
$before = residentMegabytes($server);
$connections = [];
while (count($connections) < $count) {
    $connections[] = $connection = $server->connect();
    // Now and then, so as not to outrun the backlog.
    count($connections) % 200 || $ask($connection);
}
array_map(fn ($connection) => fwrite($connection, "mg a\r\nmg unfin"), $connections);
check('all are answered', array_unique(array_map(fgets(...), $connections)) === ["EN\r\n"]);
check('at under 2 KB each', residentMegabytes($server) - $before < 20, residentMegabytes($server) - $before);
$ask($last = $server->connect());
check('one past -c is told why', fgets($server->connect()) === $refusal);
$connections = [];
check('and there is room again once others leave', Wait::until(fn () => $ask($server->connect()) === "MN\r\n"));

$server = start();
$ask($monitor = $server->connect());
Process::run(['prlimit', '--pid', $server->process->pid, '--nofile=30']);
$connections = array_map(fn () => $server->connect(), range(1, 60));
check('past the descriptor limit it says the same', fgets(end($connections)) === $refusal);
$ticks = fn () => array_sum(array_slice(explode(' ', file_get_contents("/proc/{$server->process->pid}/stat")), 13, 2));
$before = $ticks();
usleep(500000);
check('and rests', $ticks() - $before < 5, $ticks() - $before);
check('while it serves those it has', $ask($monitor) === "MN\r\n");
?>
--EXPECT--
all are answered
at under 2 KB each
one past -c is told why
and there is room again once others leave
past the descriptor limit it says the same
and rests
while it serves those it has
