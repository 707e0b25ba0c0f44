<?php

declare(strict_types=1);

namespace Tests\Pages;

use Harness\{Response, WebServer};

/** A request that has been sent, with any method and from any loopback address. */
final class Visit
{
    /** @var resource */
    private $socket;

    /** @param array<string, string> $headers */
    public function __construct(
        WebServer $server,
        string $path,
        array $headers = [],
        string $method = 'GET',
        string $from = '127.0.0.1',
        string $body = '',
    ) {
        $context = stream_context_create(['socket' => ['bindto' => "$from:0"]]);
        $this->socket = stream_socket_client("tcp://127.0.0.1:$server->port", context: $context);
        stream_set_timeout($this->socket, 600);
        $request = "$method $path HTTP/1.0\r\n";
        $headers += ['Host' => 'shop.test'] + ($body === '' ? [] : ['Content-Length' => strlen($body)]);
        foreach ($headers as $name => $value) {
            $request .= "$name: $value\r\n";
        }
        fwrite($this->socket, "$request\r\n$body");
    }

    /** Returns once the worker has ended the request, unless its script called fastcgi_finish_request(). */
    public function response(): Response
    {
        return Response::parse(stream_get_contents($this->socket));
    }

    /** Hangs up after the response's first byte. */
    public function abort(): void
    {
        fread($this->socket, 1);
        fclose($this->socket);
    }
}
