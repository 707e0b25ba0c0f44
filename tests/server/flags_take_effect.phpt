--TEST--
The everyday flags do what they do in memcached
--FILE--
<?php
namespace ServerTest;

use Harness\{Process, Programs, Scratch, Wait};

require __DIR__ . '/server.inc';

$flags = ['-m', '1.5g', '-I', '2 MB', '-f', 2, '-n', 92, '-F', '-b', 50, '-R', 1, '-U', 0, '-o', 'modern,'];
$server = start($flags);
$settings = $server->stats('settings');
check('sizes take units', [$settings['maxbytes'], $settings['item_size_max']] === [1536 << 20, 2 << 20], $settings);
$server->command(set('tiny', '') . "\r\n" . set('small', str_repeat('x', 100)));
$sizes = array_filter($server->stats('slabs'), fn ($name) => str_ends_with($name, 'chunk_size'), ARRAY_FILTER_USE_KEY);
check('-n and -f shape the classes', array_values($sizes) === [128, 256], $sizes);
check('-F refuses flush_all', $server->command('flush_all') === "CLIENT_ERROR flush_all not allowed\r\n");
check('-R makes a pipeline yield', $server->stats()['conn_yields'] > 0);

$server = start(['-M', '-m', 2]);
$value = str_repeat('x', 900000);
$reply = $server->command(implode("\r\n", [set('a', $value), set('b', $value), set('c', $value), 'mg a']));
check('-M refuses rather than evicts', $reply === "STORED\r\nSTORED\r\n"
    . "SERVER_ERROR out of memory storing object\r\nHD\r\n", $reply);

$server = start(['-o', 'idle_timeout=1']);
$idle = $server->connect();
check('idle_timeout closes a silent connection', stream_get_contents($idle) === '' && feof($idle));

$answers = fn (string $address) => ($connection = @stream_socket_client($address))
    && fwrite($connection, "mn\r\n") && fgets($connection) === "MN\r\n";
[$second, $third] = [Scratch::port(), Scratch::port()];
$six = @stream_socket_server('tcp://[::1]:0') ? '[::1]' : '127.0.0.3';
$server = start(['-l', "127.0.0.2:$second, $six:$third,"]);
check('-l takes several addresses', $answers("tcp://127.0.0.2:$second") && $answers("tcp://$six:$third"));

$program = Programs::built('selectcached');
$process = new Process([$program, '-p', $port = Scratch::port()]);
$process->waitForListener("tcp://127.0.0.1:$port");
check('the default is 127.0.0.1 alone', @stream_socket_server("tcp://127.0.0.2:$port") !== false);
$client = stream_socket_client("tcp://127.0.0.1:$port");
fwrite($client, "set unfinished 0 0 10\r\nabc");
check('SIGTERM ends it cleanly', $process->kill(SIGTERM) === 0 && $process->output() === '', $process->output());

chmod($folder = Scratch::folder(), 0777);
$command = [$program, '-s', "$folder/socket", '-a', '660', '-u', 'nobody', '-P', "$folder/pid"];
$killed = new Process($command);
$killed->waitForListener("unix://$folder/socket");
$killed->kill();
Process::run([...$command, '-d']);
$pid = (int) file_get_contents("$folder/pid");
try {
    check('-d returns once it listens, over an abandoned socket file', $answers("unix://$folder/socket"));
    check('-a sets the permissions', (fileperms("$folder/socket") & 0777) === 0660);
    check('-u drops root', fileowner("$folder/socket") !== 0);
} finally {
    posix_kill($pid, SIGTERM);
}
check('its files go when it ends', Wait::until(fn () => glob("$folder/*") === []));
?>
--EXPECT--
sizes take units
-n and -f shape the classes
-F refuses flush_all
-R makes a pipeline yield
-M refuses rather than evicts
idle_timeout closes a silent connection
-l takes several addresses
the default is 127.0.0.1 alone
SIGTERM ends it cleanly
-d returns once it listens, over an abandoned socket file
-a sets the permissions
-u drops root
its files go when it ends
