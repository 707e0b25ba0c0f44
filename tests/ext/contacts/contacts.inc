<?php

/** What the tests of contacts share. */

declare(strict_types=1);

namespace Tests;

require_once __DIR__ . '/../fixture.inc';

/** The row "Clock reuse" of `php --ri selectcache`. */
function clockReuse(): string
{
    ob_start();
    (new \ReflectionExtension('selectcache'))->info();
    preg_match('/Clock reuse(?: => | <\/td><td class="v">)([^<\n]*)/', ob_get_clean(), $row);

    return trim($row[1]);
}

/** How many trips to the cache servers $work makes. */
function trips(callable $work): int
{
    $before = \SelectCache\stats()['waits'];
    $work();

    return \SelectCache\stats()['waits'] - $before;
}
