<?php

namespace ServerTest;

use Harness\{CacheServer, Programs};

require __DIR__ . '/../../harness/autoload.php';

ini_set('default_socket_timeout', '120');

function start(array $flags = []): CacheServer
{
    return CacheServer::start($flags, Programs::built('selectcached'));
}

/** Prints each request, in which | stands for a line end, and what it is answered. */
function transcript(CacheServer $server, string $requests): void
{
    foreach (explode("\n", $requests) as $request) {
        $reply = $server->command(str_replace('|', "\r\n", $request));
        echo rtrim("$request => " . str_replace("\r\n", '|', rtrim($reply, "\r\n"))), "\n";
    }
}

function check(string $claim, bool $holds, mixed $evidence = null): void
{
    echo $holds ? $claim : "NOT TRUE: $claim " . json_encode($evidence), "\n";
}

function set(string $key, string $value, string $suffix = ''): string
{
    return "set $key 0 0 " . strlen($value) . "$suffix\r\n$value";
}

function residentMegabytes(CacheServer $server): float
{
    return \Harness\Memory::kilobytes('VmRSS', $server->process->pid) / 1024;
}

/** A connection with so small a window that a large reply cannot hide in the kernel's buffers. */
function narrowConnection(CacheServer $server)
{
    $connection = $server->connect();
    socket_set_option(socket_import_stream($connection), SOL_SOCKET, SO_RCVBUF, 4096);

    return $connection;
}

/** Sends lg, and returns the reply's parts, or null for HD. */
function readLog($connection, string $keyAndFlags): ?object
{
    fwrite($connection, "lg $keyAndFlags\r\n");
    if (($line = fgets($connection)) === "HD\r\n") {
        return null;
    }
    $body = stream_get_contents($connection, sscanf($line, 'VA %d')[0] + 2);
    $offset = 0;
    $number = function () use ($body, &$offset): int {
        for ($value = $shift = 0; ($byte = ord($body[$offset++])) >= 0x80; $shift += 7) {
            $value |= ($byte & 0x7f) << $shift;
        }

        return $value | $byte << $shift;
    };
    $note = function () use ($body, &$offset, $number): string {
        $length = $number();

        return substr($body, ($offset += $length) - $length, $length);
    };
    $many = fn (callable $one) => array_map($one, array_fill(0, $number(), null));
    $log = (object) array_map($number, array_flip(['epoch', 'floor', 'from', 'to', 'flags']));
    $log->open = $many(fn () => [$number(), $note()]);
    $log->tables = $many(fn () => [$number(), $number(), $many(fn () => [$number(), $note()])]);
    $log->position = sprintf('P%016x%016x', $log->epoch, $log->to);

    return substr($body, $offset) === "\r\n" ? $log : throw new \RuntimeException('the body has a wrong size');
}
