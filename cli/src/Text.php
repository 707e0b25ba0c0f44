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

    /** In characters. */
    public static function length(string $plain): int
    {
        return preg_match_all('/./u', $plain);
    }

    /** Plain, and with its middle cut out if it has more characters than this. */
    public static function fit(string $text, int $width): string
    {
        $tail = intdiv(max(0, $width) * 2, 5);
        $head = max(0, $width - $tail - 1);

        return preg_replace("/^(.{{$head}}).{2,}(.{{$tail}})$/u", '$1…$2', self::plain($text));
    }

    /** @return list<string> plain, and broken at spaces where there are some */
    public static function wrap(string $text, int $width): array
    {
        $width = max(1, $width);
        preg_match_all("/ *\\K(?:.{1,$width}(?= |$)|.{{$width}})/u", trim(self::plain($text)), $lines);

        return $lines[0];
    }

    public static function share(int|float $part, int|float $whole): string
    {
        return $whole > 0 ? round(100 * $part / $whole) . '%' : '-';
    }

    public static function duration(int|float $microseconds): string
    {
        return match (true) {
            $microseconds < 1e3 => round($microseconds / 1e3, 2) . ' ms',
            $microseconds < 1e6 => round($microseconds / 1e3, 1) . ' ms',
            default => number_format($microseconds / 1e6, 1) . ' s',
        };
    }

    /** A duration with its sign. */
    public static function change(int|float $microseconds): string
    {
        return ($microseconds < 0 ? '-' : '+') . self::duration(abs($microseconds));
    }

    public static function counted(int|float $count, string $noun): string
    {
        return number_format($count) . " $noun" . (round($count) == 1 ? '' : 's');
    }
}
