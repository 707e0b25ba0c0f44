<?php

declare(strict_types=1);

namespace Harness;

/** Work to do when this process ends, however it ends short of being killed. A forked child does none of it. */
final class Cleanup
{
    /** @var list<array{int, callable(): void}> the process that asked, and what it asked for */
    private static array $steps = [];

    /** Steps run last first, after the script's own shutdown functions. */
    public static function add(callable $step): void
    {
        if (self::$steps === []) {
            register_shutdown_function(register_shutdown_function(...), self::run(...));
        }
        self::$steps[] = [getmypid(), $step];
    }

    /** Makes Ctrl-C, a closed terminal and SIGTERM end the script in an orderly way. */
    public static function onSignals(): void
    {
        pcntl_async_signals(true);
        foreach ([SIGINT, SIGTERM, SIGHUP] as $signal) {
            pcntl_signal($signal, static fn () => exit(128 + $signal));
        }
    }

    private static function run(): void
    {
        ini_set('memory_limit', '-1');
        foreach ([SIGINT, SIGTERM, SIGHUP] as $signal) {
            pcntl_signal($signal, SIG_IGN);
        }
        self::leaveCacheServers();
        while ([$owner, $step] = array_pop(self::$steps)) {
            if ($owner === getmypid()) {
                $step();
            }
        }
    }

    /** The extension sends its counts after the script, and would then log that the servers are gone. */
    private static function leaveCacheServers(): void
    {
        $log = ini_set('error_log', '/dev/null');
        if (ini_set('selectcache.clock_servers', '') !== false && ini_set('selectcache.servers', '') !== false) {
            \SelectCache\invalidateAll(); // with no servers, it only makes the settings take effect
        }
        ini_set('error_log', (string) $log);
    }
}
