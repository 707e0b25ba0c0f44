<?php

/** For opcache.preload: every variant has the shop and its own adapter in memory. */

declare(strict_types=1);

require __DIR__ . '/../../demo-app/preload.php';
require __DIR__ . '/../autoload.php';

foreach ([__DIR__ . '/../src/Variant.php', ...glob(__DIR__ . '/../src/Stores/*.php')] as $file) {
    require_once $file;
}
