<?php

declare(strict_types=1);

namespace Harness;

/** A namespace's clocks and flags on one server, whether that keeps a log or tokens. */
final class Clocks
{
    public const FLAGS = ['paused', 'resumed', 'conflict', 'follower'];

    public function __construct(private readonly CacheServer $server, private readonly string $namespace = 'sc')
    {
    }

    /** Null if the server keeps none. */
    public function log(string ...$clocks): ?Log
    {
        return Log::read($this->server->connect(), $clocks, $this->namespace);
    }

    /** A text that each tick of the clock changes. */
    public function mark(string $clock): string
    {
        $log = $this->log($clock);
        if ($log !== null) {
            return "$log->epoch " . array_key_last($log->notes($clock));
        }
        $this->server->command("add $this->namespace:clock:$clock 0 0 8\r\nunticked");

        return $this->server->command("mg $this->namespace:clock:$clock v");
    }

    /** A function that tells whether the clock has been ticked since now. */
    public function watch(string $clock): \Closure
    {
        $before = $this->mark($clock);

        return fn (): bool => $this->mark($clock) !== $before;
    }

    public function isUp(string $flag): bool
    {
        $log = $this->log();

        return $log === null
            ? $this->server->command("mg $this->namespace:clock:$flag") === "HD\r\n"
            : ($log->flags >> self::bitOf($flag) & 1) === 1;
    }

    public function lower(string $flag): void
    {
        $this->server->command($this->log() === null
            ? "md $this->namespace:clock:$flag"
            : "lf $this->namespace:log B" . self::bitOf($flag) . ' T0');
    }

    private static function bitOf(string $flag): int
    {
        return array_flip(self::FLAGS)[$flag];
    }
}
