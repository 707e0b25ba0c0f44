<?php

/**
 * Starts real databases, cache servers and web servers for the tests, the benchmarks and the demo.
 * Everything listens on a free loopback port, lives in a scratch folder, and ends with the PHP
 * process that started it. docs/internals/testing.md is the guide.
 */

declare(strict_types=1);

spl_autoload_register(static function (string $class): void {
    if (str_starts_with($class, 'Harness\\')) {
        require __DIR__ . '/' . substr($class, strlen('Harness\\')) . '.php';
    }
});
