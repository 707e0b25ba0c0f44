<?php

/** Looks at, and changes, what lies on a test's own cache server. */

declare(strict_types=1);

namespace Tests;

use Harness\CacheServer;

require __DIR__ . '/../fixture.inc';

/** @return array<string, string> the values of the keys that match, once this process's own have arrived */
function stored(CacheServer $server, string $pattern = '/:entry\d#/'): array
{
    (new \SelectCache\Cache())->get('an answer comes after all that was sent before');
    $connection = $server->connect();
    fwrite($connection, "lru_crawler metadump hash\r\n");
    $values = [];
    while (preg_match('/^key=(\S+)/', fgets($connection), $found)) {
        $key = urldecode($found[1]);
        $reply = preg_match($pattern, $key) ? $server->command("mg $key v") : '';
        if (preg_match('/^VA \d+\r\n(.*)\r\n$/sD', $reply, $found)) {
            $values[$key] = $found[1];
        }
    }

    return $values;
}

function replace(CacheServer $server, string $key, string $value): void
{
    expect("STORED\r\n", $server->command("set $key 0 200 " . strlen($value) . "\r\n$value"), 'a replacement');
}
