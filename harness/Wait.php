<?php

declare(strict_types=1);

namespace Harness;

/** Waiting for a condition, which unlike a sleep also works on a loaded machine. */
final class Wait
{
    /** Returns the condition's first truthy result, or throws when the time is up. */
    public static function until(callable $condition, string $what = 'a condition', float $seconds = 60): mixed
    {
        $deadline = microtime(true) + $seconds; // Time::advance() moves hrtime()
        for ($pause = 500; !($result = $condition()); $pause = min($pause * 2, 20_000)) {
            if (microtime(true) > $deadline) {
                throw new \RuntimeException("Waited $seconds s in vain for $what");
            }
            usleep($pause);
        }

        return $result;
    }
}
