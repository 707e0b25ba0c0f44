<?php

declare(strict_types=1);

namespace Harness;

/** One selectcached, or one stock memcached under `./run test --memcached`. */
final class CacheServer extends Service
{
    /** As selectcache.servers spells it: 127.0.0.1:PORT or tls://127.0.0.1:PORT. */
    public readonly string $address;

    /** @var list<self> */
    private static array $all = [];

    /** @param list<string|int> $flags */
    private function __construct(
        public readonly int $port,
        private string $program,
        private readonly array $flags,
        private readonly ?string $certificates = null,
    ) {
        $this->address = ($certificates === null ? '' : 'tls://') . "127.0.0.1:$port";
        $this->launch();
        self::$all[] = $this;
    }

    /**
     * @param list<string|int> $flags these come last, so they override the single thread
     * @param ?string $program a particular one, such as 'memcached' or Programs::built('selectcached')
     */
    public static function start(array $flags = [], ?string $program = null): self
    {
        return new self(Scratch::port(), $program ?? Programs::cacheServer(), $flags);
    }

    /**
     * @param string $certificates a folder that DatabaseFiles::writeCertificates() has filled
     * @param list<string|int> $flags
     */
    public static function startWithTls(string $certificates, array $flags = [], ?string $program = null): self
    {
        $tls = ['-Z', '-o', "ssl_chain_cert=$certificates/server.pem,ssl_key=$certificates/server.key"];

        return new self(Scratch::port(), $program ?? Programs::cacheServer(), [...$tls, ...$flags], $certificates);
    }

    /**
     * Starts servers and points the extension at them, in this process and in those that the harness
     * starts later. The timeout is one that a loaded machine does not reach.
     *
     * @param list<string|int> $flags
     * @return list<self>
     */
    public static function cluster(int $count = 3, array $flags = [], ?string $program = null): array
    {
        $servers = array_map(static fn () => self::start($flags, $program), range(1, $count));
        ini_set('selectcache.servers', self::addresses($servers));
        ini_set('selectcache.timeout_ms', '5000');

        return $servers;
    }

    /** @param list<self> $servers */
    public static function addresses(array $servers): string
    {
        return implode(',', array_column($servers, 'address'));
    }

    /**
     * Has each server that runs see to its input and its timers. A new connection wakes its threads, and they take a
     * second one only when they are through.
     */
    public static function wakeAll(): void
    {
        foreach ([...self::$all, ...self::$all] as $server) {
            if ($server->process->isRunning() && !$server->process->isPaused()) {
                $connection = stream_socket_client("tcp://127.0.0.1:$server->port");
                stream_socket_shutdown($connection, STREAM_SHUT_WR);
                stream_get_contents($connection);
            }
        }
    }

    /** Restarts it as another program, as an upgrade does. */
    public function become(string $program): void
    {
        $this->program = $program;
        $this->restart();
    }

    /** @return resource */
    public function connect()
    {
        if ($this->certificates === null) {
            return stream_socket_client("tcp://$this->address");
        }
        $files = ['cafile' => 'ca.pem', 'local_cert' => 'server.pem', 'local_pk' => 'server.key'];
        $paths = array_map(fn (string $name) => "$this->certificates/$name", $files);

        return stream_socket_client($this->address, context: stream_context_create(['ssl' => $paths]));
    }

    /** Sends text or meta commands, without the last line ending, and returns all that they are answered. */
    public function command(string $request): string
    {
        $connection = $this->connect();
        fwrite($connection, "$request\r\nmn\r\n");
        $reply = '';
        while (($line = fgets($connection)) !== "MN\r\n" && $line !== false) {
            $reply .= $line;
        }

        return $reply;
    }

    /** @return array<string, int|float|string> */
    public function stats(string $group = ''): array
    {
        preg_match_all('/^STAT (\S+) (.*)\r$/m', $this->command(trim("stats $group")), $found);

        return array_combine($found[1], array_map(static fn ($text) => is_numeric($text) ? +$text : $text, $found[2]));
    }

    protected function launch(): void
    {
        $user = posix_geteuid() === 0 ? ['-u', 'root'] : [];
        $command = [$this->program, '-l', '127.0.0.1', '-p', $this->port, '-t', 1, ...$user, ...$this->flags];
        $this->process = new Process($command);
        $this->process->waitForListener("tcp://127.0.0.1:$this->port");
    }
}
