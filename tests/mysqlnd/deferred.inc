<?php

require __DIR__ . '/door.inc';

/**
 * Calls $connect until it gives a connection that has not logged in. Once a second one does.
 *
 * @param callable(): (PDO|mysqli) $connect
 */
function deferred(callable $connect): PDO|mysqli
{
    for ($tries = 0; $tries < 20; $tries++) {
        $before = mysqli_get_client_stats()['bytes_received'];
        $link = $connect();
        if (mysqli_get_client_stats()['bytes_received'] === $before) {
            return $link;
        }
    }
    throw new RuntimeException('Every connection logged in at once');
}
