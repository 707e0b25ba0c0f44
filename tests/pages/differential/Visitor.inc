<?php

declare(strict_types=1);

namespace Tests\Pages;

use Harness\WebServer;

/** A request, made of a few inputs with a few values each, so that two often agree in all but one. */
final class Visitor
{
    private const VALUES = [null, null, 'a', 'a', 'b', '', '0'];

    /** Null stands for an input that is absent. */
    public const INPUTS = [
        'query q' => self::VALUES,
        'query utm_source' => [null, null, null, 'a', 'b'],
        'query fbclid' => [null, null, null, 'a', ''],
        'cookie a' => self::VALUES,
        'cookie b' => self::VALUES,
        'cookie 1' => self::VALUES,
        'cookie d.e' => self::VALUES,
        'cookie m[x]' => self::VALUES,
        'header X-A' => self::VALUES,
        'header Accept-Language' => self::VALUES,
        'header User-Agent' => self::VALUES,
        'client address' => ['127.0.0.1', '127.0.0.2', '127.0.0.3'],
    ];

    /** @param array<string, ?string> $values */
    private function __construct(private readonly array $values, private readonly string $method = 'GET')
    {
    }

    /** One with no click id, so that the page can be stored. */
    public static function first(Dice $dice): self
    {
        $values = array_map($dice->pick(...), self::INPUTS);

        return new self(['query utm_source' => null, 'query fbclid' => null] + $values);
    }

    public function differingIn(string $input, Dice $dice): self
    {
        $others = array_filter(self::INPUTS[$input], fn ($value) => $value !== $this->values[$input]);

        return new self(array_replace($this->values, [$input => $dice->pick($others)]));
    }

    public function byHead(): self
    {
        return new self($this->values, 'HEAD');
    }

    public function visit(WebServer $server, string $path): Visit
    {
        $join = fn (string $kind, string $glue) => urldecode(http_build_query($this->all($kind), '', $glue));
        $headers = $this->all('header') + array_filter(['Cookie' => $join('cookie', '; ')]);
        $path = rtrim("$path?{$join('query', '&')}", '?');

        return new Visit($server, $path, $headers, $this->method, $this->values['client address']);
    }

    public function __toString(): string
    {
        return "$this->method " . json_encode(array_filter($this->values, is_string(...)));
    }

    /** @return array<string, string> */
    private function all(string $kind): array
    {
        $found = [];
        foreach (array_filter($this->values, is_string(...)) as $input => $value) {
            if (str_starts_with($input, "$kind ")) {
                $found[substr($input, strlen("$kind "))] = $value;
            }
        }

        return $found;
    }
}
