<?php

declare(strict_types=1);

namespace Shop\Http;

final class Response
{
    private const POLICY = "Content-Security-Policy: default-src 'self'; frame-ancestors 'none'; form-action 'self'";

    /** @param list<string> $headers */
    public function __construct(
        public readonly int $status,
        public readonly string $body,
        public readonly array $headers,
    ) {
    }

    public static function cookie(string $name, string $value): string
    {
        return "Set-Cookie: $name=$value; Path=/; HttpOnly; SameSite=Lax";
    }

    public function send(): void
    {
        http_response_code($this->status);
        foreach ([self::POLICY, ...$this->headers] as $header) {
            header($header, replace: false);
        }
        echo $this->body;
    }
}
