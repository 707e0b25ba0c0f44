<?php

declare(strict_types=1);

namespace Shop\Http;

/**
 * One HTTP request. Its accessors give strings and numbers, whatever shape the client sent.
 *
 * They read each field and cookie by name, and only when asked. A stored page is served to those who agree in what it
 * read, so a copy of all of $_COOKIE would give every visitor pages of their own.
 */
final class Request
{
    public readonly string $path;
    private readonly string $query;

    public function __construct(public readonly string $method, string $address, private readonly float $startedAt)
    {
        [$this->path, $this->query] = explode('?', $address, 2) + [1 => ''];
    }

    public static function fromGlobals(): self
    {
        return new self($_SERVER['REQUEST_METHOD'], $_SERVER['REQUEST_URI'], $_SERVER['REQUEST_TIME_FLOAT']);
    }

    /** Null unless the text is a number from 1 that fits an INT column. */
    public static function parseNumber(string $text): ?int
    {
        return preg_match('/^\s*(\d{1,9})\s*$/D', $text, $found) ? ((int) $found[1] ?: null) : null;
    }

    /** HTML cannot hold a NUL, so it reads as a space. */
    public function text(string $name): string
    {
        $value = $_POST[$name] ?? $_GET[$name] ?? null;

        return is_string($value) ? strtr($value, "\0", ' ') : '';
    }

    public function number(string $name): ?int
    {
        return self::parseNumber($this->text($name));
    }

    public function cookie(string $name): string
    {
        $value = $_COOKIE[$name] ?? null;

        return is_string($value) ? $value : '';
    }

    /** The Sec-Fetch-Site header, in which browsers say where a request comes from. */
    public function fetchSite(): ?string
    {
        return $_SERVER['HTTP_SEC_FETCH_SITE'] ?? null;
    }

    /** ?cache= overrides the switch for one request. */
    public function cacheMode(): CacheMode
    {
        return CacheMode::parse($this->text('cache')) ?? CacheMode::parse($this->cookie('cache')) ?? CacheMode::Queries;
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
        parse_str($this->method === 'POST' ? '' : $this->query, $fields);

        return rtrim("$path?" . http_build_query($changes + ['cache' => null] + $fields), '?');
    }

    public function elapsedMilliseconds(): float
    {
        return (microtime(true) - $this->startedAt) * 1000;
    }
}
