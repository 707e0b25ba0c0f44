--TEST--
More uploads and pipelines at once than buffer memory has room for are all served
--FILE--
<?php
namespace ServerTest;

require __DIR__ . '/server.inc';

$server = start(['-t', 1, '-R', 20, '-o', 'read_buf_mem_limit=1']);
$loads = [
    'uploads' => [set('big', str_repeat('v', 150000)) . "\r\n", "STORED\r\n"],
    'pipelines' => [str_repeat('mg ' . str_repeat('k', 200) . " q\r\n", 300) . "mn\r\n", "MN\r\n"],
];
foreach ($loads as $name => [$request, $reply]) {
    $connections = array_map(fn () => $server->connect(), range(1, 40));
    array_map(fn ($connection) => fwrite($connection, "mn\r\n") && fgets($connection), $connections);
    // The requests gather in the kernel's buffers, so that the server meets them all at once.
    $server->pause();
    foreach ($connections as $connection) {
        socket_set_option(socket_import_stream($connection), SOL_SOCKET, SO_SNDBUF, 200000);
        fwrite($connection, $request);
    }
    $server->resume();
    $replies = array_map(fn ($connection) => @fgets($connection), $connections);
    check("40 $name are answered", array_unique($replies) === [$reply], $replies);
}
?>
--EXPECT--
40 uploads are answered
40 pipelines are answered
