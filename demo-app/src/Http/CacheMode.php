<?php

declare(strict_types=1);

namespace Shop\Http;

/** The positions of the switch in the bar. */
enum CacheMode: string
{
    case Off = 'off';
    case Queries = 'on';
    case Pages = 'pages';

    public static function parse(string $text): ?self
    {
        return self::tryFrom(strtolower(trim($text)));
    }
}
