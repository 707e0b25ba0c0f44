<?php

declare(strict_types=1);

namespace Bench\Server;

use Bench\Usage;
use Harness\{CacheServer, Programs};

/** One of the two servers, with a connection to it. Both get the same flags. Keys are 20 bytes. */
final class Contender
{
    private const THREADS = 2;
    private const WRITE_SIZE = 65536;

    /** @var resource */
    private $connection;

    private function __construct(public readonly CacheServer $server)
    {
        $this->connection = $this->connect();
    }

    /** @return array{selectcached: self, memcached: self} */
    public static function both(int $megabytes): array
    {
        return array_map(
            static fn (string $path) => new self(CacheServer::start(['-m', $megabytes, '-t', self::THREADS], $path)),
            ['selectcached' => Programs::built('selectcached'), 'memcached' => Programs::installed('memcached')],
        );
    }

    /**
     * Measures a fresh server of each kind, with the same random numbers.
     *
     * @param callable(self): mixed $measure
     * @return array{selectcached: mixed, memcached: mixed}
     */
    public static function each(int $megabytes, callable $measure): array
    {
        return array_map(static function (self $contender) use ($measure): mixed {
            mt_srand(1);
            $result = $measure($contender);
            $contender->server->kill();

            return $result;
        }, self::both($megabytes));
    }

    public static function key(int $number): string
    {
        return sprintf('key:%016d', $number);
    }

    public static function setCommand(int $number, int $length, string $suffix = ''): string
    {
        return 'set ' . self::key($number) . " 0 0 $length$suffix\r\n" . str_repeat('v', $length) . "\r\n";
    }

    /** @return resource */
    public function connect()
    {
        $connection = $this->server->connect();
        socket_set_option(socket_import_stream($connection), SOL_TCP, TCP_NODELAY, 1);
        stream_set_chunk_size($connection, self::WRITE_SIZE);

        return $connection;
    }

    /** Sends requests and returns their replies, which must end with $ending. */
    public function exchange(string $requests, string $ending = "MN\r\n"): string
    {
        fwrite($this->connection, $requests);
        for ($replies = ''; !str_ends_with($replies, $ending);) {
            $replies .= fread($this->connection, self::WRITE_SIZE) ?: throw new \RuntimeException('No reply');
        }

        return $replies;
    }

    /** @param iterable<int, int> $lengths by key */
    public function store(iterable $lengths): void
    {
        $requests = '';
        foreach ($lengths as $number => $length) {
            $requests .= self::setCommand($number, $length, ' noreply');
            if (strlen($requests) >= self::WRITE_SIZE) {
                fwrite($this->connection, $requests);
                $requests = '';
            }
        }
        $this->exchange("{$requests}mn\r\n");
    }

    /**
     * Reads the keys, stores those that were missing, and returns how many those were. A key that occurs
     * twice misses at most once, as it would if each miss were filled at once.
     *
     * @param list<int> $numbers
     */
    public function readThrough(array $numbers, int $length): int
    {
        $requests = array_map(static fn (int $number) => 'mg ' . self::key($number) . " k\r\n", $numbers);
        preg_match_all('/^EN kkey:(\d+)/m', $this->exchange(implode($requests) . "mn\r\n"), $found);
        $missing = array_unique(array_map(intval(...), $found[1]));
        $fills = array_map(static fn (int $number) => self::setCommand($number, $length, ' noreply'), $missing);
        fwrite($this->connection, implode($fills));

        return count($missing);
    }

    public function cpuSeconds(): float
    {
        $stats = $this->server->stats();

        return $stats['rusage_user'] + $stats['rusage_system'];
    }

    public function residentMegabytes(): float
    {
        return Usage::mostKilobytes('VmRSS', $this->server->process->pid) / 1024;
    }
}
