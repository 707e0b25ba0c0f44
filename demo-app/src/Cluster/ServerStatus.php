<?php

declare(strict_types=1);

namespace Shop\Cluster;

/** What a cache server says of itself in `stats` and `stats slabs`. */
final class ServerStatus
{
    private const TIMEOUT_SECONDS = 1;
    private const LONGEST_REPLY_LINES = 5000;

    /**
     * @param ?string $failure why the server gave no figures
     * @param array<string, string> $stats
     */
    private function __construct(
        public readonly Server $server,
        public readonly ?string $failure,
        private readonly array $stats = [],
    ) {
    }

    public static function ask(Server $server): self
    {
        $socket = @stream_socket_client($server->socketAddress(), $code, $message, self::TIMEOUT_SECONDS);
        if ($socket === false) {
            return new self($server, $message);
        }
        stream_set_timeout($socket, self::TIMEOUT_SECONDS);
        self::logIn($socket, (string) ini_get('selectcache.credentials'));
        $general = self::readStats($socket, 'stats');
        $slabs = $general === null ? null : self::readStats($socket, 'stats slabs');

        return $slabs === null ? new self($server, 'No answer to stats') : new self($server, null, $general + $slabs);
    }

    public function number(string $name): int
    {
        return (int) ($this->stats[$name] ?? 0);
    }

    /** @return list<array{chunkSize: int, items: int, bytes: int, pages: int}> the classes that hold items */
    public function slabClasses(): array
    {
        $classes = [];
        foreach (preg_grep('/^\d+:chunk_size$/', array_keys($this->stats)) as $name) {
            $class = (int) $name;
            $items = $this->number("$class:used_chunks");
            if ($items > 0) {
                $classes[] = [
                    'chunkSize' => $this->number($name),
                    'items' => $items,
                    'bytes' => $items * $this->number($name),
                    'pages' => $this->number("$class:total_pages"),
                ];
            }
        }

        return $classes;
    }

    /** @param resource $socket */
    private static function logIn($socket, string $credentials): void
    {
        if ($credentials !== '') {
            $login = implode(' ', explode(':', $credentials, 2));
            @fwrite($socket, 'set login 0 0 ' . strlen($login) . "\r\n$login\r\n");
            @fgets($socket, 1024);
        }
    }

    /**
     * @param resource $socket
     * @return ?array<string, string>
     */
    private static function readStats($socket, string $command): ?array
    {
        @fwrite($socket, "$command\r\n");
        $stats = [];
        for ($lines = 0; $lines < self::LONGEST_REPLY_LINES; $lines++) {
            $line = rtrim((string) @fgets($socket, 1024));
            if (!preg_match('/^STAT (\S+) ?(.*)$/', $line, $found)) {
                return $line === 'END' ? $stats : null;
            }
            $stats[$found[1]] = $found[2];
        }

        return null;
    }
}
