--TEST--
Behind a balancer all the follower's connections reach one server, and it leaves one that its address no longer leads to
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, Clocks, DatabaseServer, Follower, PhpProcess, Scratch, Wait};

$server = CacheServer::start();
$databases = [DatabaseServer::start(binlog: true), DatabaseServer::start(binlog: true)];
foreach ($databases as $database) {
    $database->sql("CREATE DATABASE IF NOT EXISTS test;
        CREATE USER follower IDENTIFIED BY 'secret' WITH MAX_USER_CONNECTIONS 8;
        GRANT REPLICATION SLAVE, REPLICATION CLIENT, SELECT, SHOW VIEW, TRIGGER, PROCESS ON *.* TO follower");
}

// It takes the ports in the file by turns, or the one with the fewest connections, and leaves open ones alone.
$balance = <<<'PHP'
    for ($turn = 0, $sockets = $peers = $open = []; ; ) {
        $ready = [...$sockets, $listener];
        stream_select($ready, $none, $none, null);
        foreach ($ready as $socket) {
            if ($socket === $listener) {
                $ports = json_decode(file_get_contents($route));
                $loads = array_map(fn ($port) => count(array_keys($open, $port)), $ports);
                $port = $ports[$byTurns ? $turn++ % count($ports) : array_search(min($loads), $loads)];
                $client = stream_socket_accept($listener);
                $server = stream_socket_client("tcp://127.0.0.1:$port");
                $open[(int) $client] = $port;
                $sockets += [(int) $client => $client, (int) $server => $server];
                $peers += [(int) $client => $server, (int) $server => $client];
            } elseif (!isset($sockets[(int) $socket])) {
                continue;
            } elseif (($bytes = (string) stream_socket_recvfrom($socket, 65536)) !== '') {
                @fwrite($peers[(int) $socket], $bytes);
            } else {
                foreach ([$socket, $peers[(int) $socket]] as $end) {
                    unset($sockets[(int) $end], $open[(int) $end], $peers[(int) $end]);
                    fclose($end);
                }
            }
        }
    }
    PHP;
$expectTick = function (DatabaseServer $database, string $table) use ($server): void {
    $database->sql("CREATE TABLE test.$table (qty INT)");
    Wait::until(function () use ($database, $server, $table): bool {
        $own = (new Clocks($server))->watch("test.$table");
        $everything = (new Clocks($server))->watch('everything');
        $database->sql("INSERT INTO test.$table VALUES (1); DO SLEEP(0.2)");

        return $own() && !$everything();
    }, "a tick of $table alone");
};

foreach (['turns', 'load'] as $rule) {
    $route = Scratch::file('route', json_encode(array_column($databases, 'port')));
    $port = Scratch::port();
    $balancer = PhpProcess::withoutExtension();
    $balancer->run('$listener = stream_socket_server("tcp://127.0.0.1:$port");', ['port' => $port]);
    $balancer->begin($balance, ['route' => $route, 'byTurns' => $rule === 'turns']);

    $address = DatabaseServer::at($port, '');
    $process = Follower::start($address, [$server], ['--timeout-ms', 5000], 'follower', 'secret')->process;
    $process->waitForOutput('following');
    $expectTick($databases[0], "first_by_$rule");
    $logins = $databases[0]->rawCounter('Connections');
    Wait::until(fn () => $databases[0]->rawCounter('Connections') >= $logins + 2, 'two checks of the route');

    // The account's limit there is reached by the connections that it holds while it looks for the first server.
    rename(Scratch::file('next', json_encode([$databases[1]->port])), $route);
    Wait::until(fn () => substr_count($process->output(), 'following') === 2, 'the follower to move');
    $expectTick($databases[1], "second_by_$rule");
    echo "by $rule\n", $process->output();
    $process->stop();
}
?>
--EXPECTF--
by turns
selectcache-follow: following %s
selectcache-follow: the address in --dsn now leads to another server (trying again)
selectcache-follow: following %s
by load
selectcache-follow: following %s
selectcache-follow: the address in --dsn now leads to another server (trying again)
selectcache-follow: following %s
