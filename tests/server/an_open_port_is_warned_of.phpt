--TEST--
A server that listens beyond loopback with no login warns once
--FILE--
<?php
namespace ServerTest;

use Harness\{Process, Programs, Scratch};

require __DIR__ . '/server.inc';

$cases = [
    'by default' => [],
    'on two loopback addresses' => ['-l', '127.0.0.1,127.0.0.2'],
    'on all addresses, with a login' => ['-l', '0.0.0.0', '-Y', Scratch::file('logins', "app:secret\n")],
    'on all addresses, at two ports' => ['-l', '0.0.0.0,0.0.0.0:' . Scratch::port()],
];
foreach ($cases as $name => $flags) {
    $process = new Process([Programs::built('selectcached'), '-p', $port = Scratch::port(), ...$flags]);
    $process->waitForListener("tcp://127.0.0.1:$port");
    $process->stop();
    echo "$name: ", wordwrap(trim($process->output()), 80) ?: 'nothing', "\n";
}
?>
--EXPECT--
by default: nothing
on two loopback addresses: nothing
on all addresses, with a login: nothing
on all addresses, at two ports: selectcached: listening beyond loopback with no login: whoever reaches the port
can change or flush the cache. Require one with -Y FILE, or keep the port behind
a firewall.
