<?php

/** For opcache.preload: the shop's classes stay in memory, so no request spends time loading them. */

declare(strict_types=1);

require __DIR__ . '/autoload.php';

foreach (glob(__DIR__ . '/src/{,*/}*.php', GLOB_BRACE) as $file) {
    require_once $file;
}
