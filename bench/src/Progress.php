<?php

declare(strict_types=1);

namespace Bench;

/** Says on standard error what is going on: in one changing line on a terminal, else in a line for each step. */
final class Progress
{
    private const ERASE_LINE = "\r\e[K";

    private static string $lastStep = '';

    /** @param string $detail only for a terminal */
    public static function show(string $step, string $detail = ''): void
    {
        if (stream_isatty(STDERR)) {
            fwrite(STDERR, self::ERASE_LINE . "  $step" . ($detail === '' ? '' : ", $detail"));
        } elseif ($step !== self::$lastStep) {
            fwrite(STDERR, "  $step\n");
        }
        self::$lastStep = $step;
    }

    public static function clear(): void
    {
        fwrite(STDERR, stream_isatty(STDERR) ? self::ERASE_LINE : '');
    }
}
