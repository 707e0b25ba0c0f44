<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** Text for a terminal. */
final class Text
{
    /** Without anything that a terminal would obey: names and summaries come from other people's processes. */
    public static function plain(string $text): string
    {
        $valid = htmlspecialchars_decode(htmlspecialchars($text, ENT_SUBSTITUTE | ENT_NOQUOTES), ENT_NOQUOTES);

        return preg_replace('/\p{C}/u', ' ', $valid);
    }

    /** Plain, and with its middle cut out if it has more characters than this. */
    public static function fit(string $text, int $width): string
    {
        $tail = intdiv($width * 2, 5);
        $head = $width - $tail - 1;

        return preg_replace("/^(.{{$head}}).{2,}(.{{$tail}})$/u", '$1…$2', self::plain($text));
    }

    public static function share(int|float $part, int|float $whole): string
    {
        return $whole > 0 ? round(100 * $part / $whole) . '%' : '-';
    }

    public static function duration(int|float $microseconds): string
    {
        return $microseconds < 1e6
            ? round($microseconds / 1e3, 1) . ' ms'
            : number_format($microseconds / 1e6, 1) . ' s';
    }
}
