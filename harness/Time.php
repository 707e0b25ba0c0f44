<?php

declare(strict_types=1);

namespace Harness;

/**
 * Moves the monotonic clock of a test, and of the PHPs, cache servers and followers that it starts, all at once.
 * Databases, nginx and the time of day stay as they are. time.c is the other half.
 */
final class Time
{
    /** The environment of a program that keeps the true time. */
    public const UNMOVED = ['LD_PRELOAD' => ''];

    private static ?string $file = null;

    /** Comes first in a test: it starts the script over, with time.c preloaded. */
    public static function control(): void
    {
        if (getenv('SELECTCACHE_TIME') === false) {
            $arguments = array_slice(explode("\0", file_get_contents('/proc/self/cmdline')), 1, -1);
            pcntl_exec(PHP_BINARY, $arguments, self::newEnvironment() + getenv());
            throw new \RuntimeException('The script could not start over');
        }
        self::$file = getenv('SELECTCACHE_TIME');
        Cleanup::add(static fn () => unlink(self::$file));
    }

    /** For a script that cannot start over: advance() moves the time of the programs that $work starts, not its own. */
    public static function controlDuring(callable $work): void
    {
        $environment = self::newEnvironment();
        array_map(static fn (string $name): bool => putenv("$name=$environment[$name]"), array_keys($environment));
        self::$file = $environment['SELECTCACHE_TIME'];
        Cleanup::add(static fn () => unlink($environment['SELECTCACHE_TIME']));
        try {
            $work();
        } finally {
            array_map(putenv(...), array_keys($environment));
            self::$file = null;
        }
    }

    public static function isControlled(): bool
    {
        return self::$file !== null;
    }

    /** Returns once the cache servers have noticed. An exchange that is under way elsewhere may time out. */
    public static function advance(float $seconds): void
    {
        $file = fopen(self::$file ?? throw new \LogicException('Time::control() must come first'), 'r+');
        CacheServer::wakeAll(); // what was sent without waiting must arrive in its own time
        $now = unpack('q2offset/CinUse', fread($file, 17));
        $next = 1 - $now['inUse'];
        fseek($file, 8 * $next);
        fwrite($file, pack('q', $now['offset' . ($now['inUse'] + 1)] + (int) ceil(1e9 * $seconds)));
        fseek($file, 16);
        fwrite($file, chr($next));
        fclose($file);
        CacheServer::wakeAll();
    }

    /** Goes past the repeats of all writes so far, so that none can turn a later hit into a miss. */
    public static function passRepeats(): void
    {
        self::advance(8); // they come after 6 s, which a server may count in whole seconds
    }

    /** @return array<string, string> */
    private static function newEnvironment(): array
    {
        $file = tempnam(sys_get_temp_dir(), 'selectcache-');
        file_put_contents($file, pack('qqC', 0, 0, 0));

        return ['LD_PRELOAD' => self::library(), 'SELECTCACHE_TIME' => $file];
    }

    private static function library(): string
    {
        [$source, $library] = [__DIR__ . '/time.c', Programs::built('time.so')];
        if (!is_file($library) || filemtime($library) <= filemtime($source)) {
            // Another test may be loading it, or building it too.
            $new = "$library." . getmypid();
            Process::run(['cc', '-shared', '-fPIC', '-O1', '-D_GNU_SOURCE', '-o', $new, $source]);
            rename($new, $library);
        }

        return $library;
    }
}
