<?php

declare(strict_types=1);

namespace Harness;

/** Folders and ports that are this process's own until it ends. */
final class Scratch
{
    /** Below the kernel's range for outgoing connections, so none takes a port while its server restarts. */
    private const FIRST_PORT = 12000;
    private const LAST_PORT = 32000;

    /** @var list<resource> */
    private static array $reservations = [];

    public static function folder(): string
    {
        $folder = sys_get_temp_dir() . '/selectcache-' . bin2hex(random_bytes(4));
        mkdir($folder, 0700);
        Cleanup::add(static fn () => Process::run(['rm', '-rf', $folder]));

        return $folder;
    }

    public static function file(string $name, string $contents): string
    {
        $path = self::folder() . "/$name";
        file_put_contents($path, $contents);

        return $path;
    }

    /** A free port of 127.0.0.1. An abstract socket named after it keeps other runs from picking it too. */
    public static function port(): int
    {
        do {
            $port = random_int(self::FIRST_PORT, self::LAST_PORT);
            $reservation = @stream_socket_server("unix://\0selectcache-port-$port");
        } while ($reservation === false || !self::isFree($port));
        self::$reservations[] = $reservation;

        return $port;
    }

    public static function isFree(int $port): bool
    {
        return @stream_socket_server("tcp://127.0.0.1:$port") !== false;
    }
}
