--TEST--
Repeated lists of servers add up, and a second value for any other flag is refused
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, Clocks, DatabaseServer, Follower};

$database = DatabaseServer::start(binlog: true);
[$first, $second, $third] = $servers = CacheServer::cluster(3);
$lists = [
    ['--servers', $second->address, '--servers', $third->address],
    ['--clock-servers', $second->address, '--clock-servers', $third->address],
];
foreach ($lists as $flags) {
    $isTicked = array_map(fn ($server) => (new Clocks($server))->watch('everything'), $servers);
    $follower = Follower::start($database, [$first], [...$flags, '--timeout-ms', 5000, '--timeout-ms', 5000]);
    $follower->process->waitForOutput('following');
    $follower->stop();
    echo "$flags[0]: ", json_encode(array_map(fn ($ask) => $ask(), $isTicked)), "\n";
    array_map(fn ($server) => $server->restart(), $servers);
}

$wrong = [
    ['--dsn', $database->dsn('other')],
    ['--namespace', 'a', '--namespace', 'b'],
    ['--cache-tls-ca', __FILE__, '--cache-tls-ca', __DIR__],
    ['--clock-servers', $first->address, ...$lists[1]],
];
foreach ($wrong as $flags) {
    $process = Follower::start($database, [$first], $flags)->process;
    echo $process->wait(60), ' ', $process->output();
}
?>
--EXPECT--
--servers: [true,true,false]
--clock-servers: [false,true,true]
2 selectcache-follow: --dsn is given twice, and takes only one value
2 selectcache-follow: --namespace is given twice, and takes only one value
2 selectcache-follow: --cache-tls-ca is given twice, and takes only one value
2 selectcache-follow: --clock-servers: at most 2 clock servers can be named, not 3
