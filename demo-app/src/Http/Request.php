<?php

declare(strict_types=1);

namespace Shop\Http;

/** One HTTP request. Its accessors give strings and numbers, whatever shape the client sent. */
final class Request
{
    /**
     * @param array<mixed> $fields the posted form and the query string
     * @param array<mixed> $cookies
     * @param ?string $fetchSite the Sec-Fetch-Site header, in which browsers say where a request comes from
     */
    public function __construct(
        public readonly string $method,
        public readonly string $path,
        private readonly array $fields,
        private readonly array $cookies,
        public readonly ?string $fetchSite,
        private readonly float $startedAt,
    ) {
    }

    public static function fromGlobals(): self
    {
        return new self(
            $_SERVER['REQUEST_METHOD'],
            explode('?', $_SERVER['REQUEST_URI'], 2)[0],
            $_POST + $_GET,
            $_COOKIE,
            $_SERVER['HTTP_SEC_FETCH_SITE'] ?? null,
            $_SERVER['REQUEST_TIME_FLOAT'],
        );
    }

    /** Null unless the text is a number from 1 that fits an INT column. */
    public static function parseNumber(string $text): ?int
    {
        return preg_match('/^\s*(\d{1,9})\s*$/D', $text, $found) ? ((int) $found[1] ?: null) : null;
    }

    /** HTML cannot hold a NUL, so it reads as a space. */
    public function text(string $name): string
    {
        return is_string($this->fields[$name] ?? null) ? strtr($this->fields[$name], "\0", ' ') : '';
    }

    public function number(string $name): ?int
    {
        return self::parseNumber($this->text($name));
    }

    public function cookie(string $name): string
    {
        return is_string($this->cookies[$name] ?? null) ? $this->cookies[$name] : '';
    }

    /** 'on' or 'off' if this request flips the cache switch. */
    public function cacheChoice(): ?string
    {
        $choice = strtolower(trim($this->text('cache')));

        return $choice === 'on' || $choice === 'off' ? $choice : null;
    }

    public function usesCache(): bool
    {
        return ($this->cacheChoice() ?? $this->cookie('cache')) !== 'off';
    }

    /** With ?bar=off a page holds no timings, so the same data always gives the same bytes. */
    public function showsBar(): bool
    {
        return $this->text('bar') !== 'off';
    }

    /**
     * The address of this page with some fields changed; null drops one.
     *
     * @param array<string, int|string|null> $changes
     */
    public function link(array $changes): string
    {
        // A path with a second leading slash would name another host, and a post has no page to come back to.
        $path = $this->method === 'POST' ? '/' : '/' . ltrim($this->path, '/\\');
        $kept = $this->method === 'POST' ? [] : array_diff_key($this->fields, ['cache' => true]);

        return rtrim("$path?" . http_build_query($changes + $kept), '?');
    }

    public function elapsedMilliseconds(): float
    {
        return (microtime(true) - $this->startedAt) * 1000;
    }
}
