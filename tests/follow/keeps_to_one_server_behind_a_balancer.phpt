--TEST--
Behind a balancer all the follower's connections reach one server, and it leaves one that its address no longer leads to
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, DatabaseServer, Follower, PhpProcess, Scratch, Wait};

$server = CacheServer::start();
$databases = [DatabaseServer::start(binlog: true), DatabaseServer::start(binlog: true)];
array_map(fn ($database) => $database->sql('CREATE DATABASE IF NOT EXISTS test'), $databases);

// It takes the ports in the file by turns, and leaves open connections alone.
$route = Scratch::file('route', json_encode(array_column($databases, 'port')));
$port = Scratch::port();
$balancer = PhpProcess::withoutExtension();
$balancer->run('$listener = stream_socket_server("tcp://127.0.0.1:$port");', ['port' => $port]);
$balancer->begin(<<<'PHP'
    for ($turn = 0, $sockets = $peers = []; ; ) {
        $ready = [$listener, ...$sockets];
        stream_select($ready, $none, $none, null);
        foreach ($ready as $socket) {
            if ($socket === $listener) {
                $ports = json_decode(file_get_contents($route));
                $client = stream_socket_accept($listener);
                $server = stream_socket_client('tcp://127.0.0.1:' . $ports[$turn++ % count($ports)]);
                $sockets += [(int) $client => $client, (int) $server => $server];
                $peers += [(int) $client => $server, (int) $server => $client];
            } elseif (($bytes = (string) stream_socket_recvfrom($socket, 65536)) !== '') {
                @fwrite($peers[(int) $socket], $bytes);
            } else {
                stream_socket_shutdown($peers[(int) $socket], STREAM_SHUT_WR);
                unset($sockets[(int) $socket]);
            }
        }
    }
    PHP, ['route' => $route]);

$process = Follower::start(DatabaseServer::at($port, ''), [$server], ['--timeout-ms', 5000])->process;
$expectTick = function (DatabaseServer $database, string $table) use ($server): void {
    $database->sql("CREATE TABLE test.$table (qty INT)");
    Wait::until(function () use ($database, $server, $table): bool {
        $own = Follower::watchClock($server, "test.$table");
        $everything = Follower::watchClock($server, 'everything');
        $database->sql("INSERT INTO test.$table VALUES (1); DO SLEEP(0.2)");

        return $own() && !$everything();
    }, "a tick of $table alone");
};
$process->waitForOutput('following');
$expectTick($databases[0], 'first');
$connected = fn ($database) => $database->sql("SELECT COUNT(*) AS n FROM information_schema.PROCESSLIST
    WHERE COMMAND LIKE 'Binlog%'")[0]['n'];
echo json_encode(array_map($connected, $databases)), "\n";

rename(Scratch::file('next', json_encode([$databases[1]->port])), $route);
Wait::until(fn () => substr_count($process->output(), 'following') === 2, 'the follower to move');
$expectTick($databases[1], 'second');
echo $process->output();
?>
--EXPECTF--
[1,0]
selectcache-follow: following %s
selectcache-follow: the address in --dsn now leads to another server (trying again)
selectcache-follow: following %s
