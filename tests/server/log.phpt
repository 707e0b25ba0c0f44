--TEST--
A log is served over a socket, lives apart from items, outlives flush_all and shows in stats
--FILE--
<?php
namespace ServerTest;

require __DIR__ . '/server.inc';

$server = start();
$reader = $server->connect();
$log = $first = readLog($reader, 'n:log');
$show = function () use ($reader, &$log): void {
    $log = readLog($reader, "n:log $log->position");
    echo json_encode([$log->floor, $log->from, $log->to, $log->flags, $log->open, $log->tables]), "\n";
};
transcript($server, 'ms n:log 1|x|la n:log I00000000000000a1 C0000000000000007 NYQ== O1|mg n:log v');
$show();
transcript($server, 'lt n:log I00000000000000a1 C0000000000000007 NYg== F O2|md n:log');
$show();
check('then there is nothing new', readLog($reader, "n:log $log->position") === null);
transcript($server, 'la n:log I00000000000000a2 C0000000000000008|lf n:log B1 T-1|flush_all');
$show();

$stats = $server->stats();
$names = ['logs', 'log_open', 'log_reads', 'log_announcements', 'log_ticks'];
echo json_encode(array_map(fn ($name) => $stats[$name], $names)), "\n";

$server->restart();
check('a restart has a new epoch', readLog($server->connect(), 'n:log')->epoch !== $first->epoch);
?>
--EXPECT--
ms n:log 1|x|la n:log I00000000000000a1 C0000000000000007 NYQ== O1|mg n:log v => HD|HD O1|VA 1|x
[0,0,1,32,[[7,"a"]],[]]
lt n:log I00000000000000a1 C0000000000000007 NYg== F O2|md n:log => HD O2|HD
[0,1,2,32,[],[[7,0,[[2,"b"]]]]]
then there is nothing new
la n:log I00000000000000a2 C0000000000000008|lf n:log B1 T-1|flush_all => HD|HD|OK
[5,5,5,34,[[8,""]],[]]
[1,1,5,2,1]
a restart has a new epoch
