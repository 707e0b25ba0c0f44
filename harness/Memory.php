<?php

declare(strict_types=1);

namespace Harness;

/** What the kernel says of a process's memory. */
final class Memory
{
    /** One figure of /proc/PID/status, such as VmRSS, or VmHWM for its peak. By default it is this process's. */
    public static function kilobytes(string $figure, ?int $pid = null): int
    {
        $pid ??= getmypid();
        // No regular expression, whose first use would show as growth in the next figure.
        $line = strstr((string) @file_get_contents("/proc/$pid/status"), "\n$figure:")
            ?: throw new \RuntimeException("The process $pid has ended");

        return (int) substr($line, strlen("\n$figure:"));
    }
}
