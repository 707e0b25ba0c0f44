<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\Hosts;

/** Tells how a command ended. Each method returns the exit status. */
final class Outcome
{
    /** For something that was done through the clock servers. The namespace ends the sentence. */
    public static function confirm(string $done): int
    {
        echo Text::plain($done), ' the namespace ', ini_get('selectcache.namespace'), ".\n";
        $fault = Hosts::fault();

        return $fault === null ? 0 : self::fail("that may not have reached every host, since $fault");
    }

    public static function fail(string $message): int
    {
        fwrite(STDERR, 'selectcache: ' . Text::plain($message) . "\n");

        return 1;
    }
}
