--TEST--
A wrong or unsupported flag stops the start, with a message that names it
--FILE--
<?php
namespace ServerTest;

use Harness\{Process, Programs, Scratch};

require __DIR__ . '/server.inc';

$taken = start()->port;
$users = Scratch::file('users', "secret-without-a-user\n");
$remarked = Scratch::file('users', "ann:one\nbob:two # the shop\n");
$cases = ['-S', '--enable-sasl', '-U 11211', '-o hashpower=20', '-o idle_timeout', '-m', '-m lots', '-m 0', '-t 0',
    '-p 70000', '-f 1', '-a 999', '-m 8 -I 5m', '11211', '-l 127.0.0.1:x', "-Y $users", "-s $users", "-p $taken",
    "-Y $remarked", "-Y $users -Y b", "-s $users -s b", '-o ssl_ca_cert=a -o ssl_ca_cert=b'];
foreach ($cases as $flags) {
    $process = new Process([Programs::built('selectcached'), '-p', Scratch::port(), ...explode(' ', $flags)]);
    echo $process->wait(60), ' ', strtr($process->output(), [$users => 'FILE', $remarked => 'FILE', $taken => 'PORT']);
}
?>
--EXPECT--
64 selectcached: -S is not supported; -h lists what is
64 selectcached: --enable-sasl is not supported; -h lists what is
64 selectcached: -U 11211 is not supported: there is no UDP, so only -U 0 is accepted
64 selectcached: -o hashpower is not supported; -h lists what is
64 selectcached: idle_timeout must be a whole number from 0 to 2147483647, not ''
64 selectcached: -m needs a value
64 selectcached: -m must be a size of at least 1M, such as 64, 64M or 2G, not 'lots'
64 selectcached: -m must be a size of at least 1M, such as 64, 64M or 2G, not '0'
64 selectcached: -t must be a whole number from 1 to 256, not '0'
64 selectcached: -p must be a whole number from 0 to 65535, not '70000'
64 selectcached: -f must be a number above 1, such as 1.25, not '1'
64 selectcached: -a must be an octal number from 0 to 777, not '999'
64 selectcached: -I may be at most half of -m
64 selectcached: unexpected argument '11211'; -h lists the flags
71 selectcached: -l: the port of 127.0.0.1 must be a number from 1 to 65535
65 selectcached: -Y: cannot use FILE: line 1: it must be user:password, with no space in the user's name
71 selectcached: cannot listen on FILE: Address already in use
71 selectcached: cannot listen on 127.0.0.1 port PORT: Address already in use
65 selectcached: -Y: cannot use FILE: line 2: a comment needs a line of its own, and a password no space before #
64 selectcached: -Y is given twice, and takes only one value
64 selectcached: -s is given twice, and takes only one value
64 selectcached: ssl_ca_cert is given twice, and takes only one value
