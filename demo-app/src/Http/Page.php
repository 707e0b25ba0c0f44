<?php

declare(strict_types=1);

namespace Shop\Http;

/** A template and its variables, to be shown inside the layout. */
final class Page
{
    /** @param array<string, mixed> $variables */
    public function __construct(
        public readonly string $template,
        public readonly string $title,
        public readonly array $variables = [],
        public readonly int $status = 200,
    ) {
    }

    public static function problem(int $status, string $title, string $advice): self
    {
        return new self('problem', $title, ['title' => $title, 'advice' => $advice], $status);
    }

    /** @param string $what such as "product" */
    public static function notFound(string $what): self
    {
        return self::problem(404, "No such $what", 'Check the address, or search for what you need.');
    }
}
