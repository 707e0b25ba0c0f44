<?php

declare(strict_types=1);

require __DIR__ . '/src/html.php';
require __DIR__ . '/../cli/autoload.php';

spl_autoload_register(static function (string $class): void {
    if (str_starts_with($class, 'Shop\\')) {
        require __DIR__ . '/src/' . strtr(substr($class, strlen('Shop\\')), '\\', '/') . '.php';
    }
});
