<?php

declare(strict_types=1);

namespace Shop;

/** Escapes a value for HTML text or a quoted attribute. Templates pass every string through it. */
function e(string $text): string
{
    return htmlspecialchars($text);
}

/**
 * Prints a file of templates/.
 *
 * @param array<string, mixed> $variables
 */
function show(string $template, array $variables): void
{
    extract($variables);
    require __DIR__ . "/../templates/$template.php";
}

/** Such as "1 review" or "1,024 reviews". */
function counted(int $count, string $singular, ?string $plural = null): string
{
    return number_format($count) . ' ' . ($count === 1 ? $singular : $plural ?? "{$singular}s");
}

/** Such as "96 B", "1.5 KB" or "64 MB". */
function byteSize(int $bytes): string
{
    return match (true) {
        $bytes < 1024 => "$bytes B",
        $bytes < 1024 ** 2 => round($bytes / 1024, 1) . ' KB',
        default => round($bytes / 1024 ** 2, 1) . ' MB',
    };
}
