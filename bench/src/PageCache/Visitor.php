<?php

declare(strict_types=1);

namespace Bench\PageCache;

use Bench\Applications\Dice;
use Bench\Applications\Site;
use Harness\Response;

/** A browser or a crawler, with the cookies that scripts give it and those that each copy of the site does. */
final class Visitor
{
    private const WINDOWS = 'Mozilla/5.0 (Windows NT 10.0; Win64; x64)';
    private const CHROME = 'AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.0.0';
    private const SAFARI = 'AppleWebKit/605.1.15 (KHTML, like Gecko) Version/%d.0';
    private const ACCEPT = 'text/html,application/xhtml+xml,application/xml;q=0.9,';
    private const CRAWLERS = [
        'Mozilla/5.0 (compatible; Googlebot/2.1)',
        'Mozilla/5.0 (compatible; AhrefsBot/7.0)',
        'Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; bingbot/2.0) Chrome/116.0.0.0 Safari/537.36',
    ];

    /** @var array<string, string> */
    private array $fromScripts = [];

    /** @var array<string, array<string, string>> by copy */
    private array $fromSite = [];

    /** @param list<string> $headers */
    private function __construct(private readonly array $headers)
    {
    }

    /** Of 100, 60 use Chrome, 25 Safari, 8 Edge and 7 Firefox, in eight versions each. */
    public static function browser(Dice $dice): self
    {
        $share = $dice->between(1, 100);
        $agent = sprintf(match (true) {
            $share <= 35 => 'Mozilla/5.0 (Linux; Android 10; K) ' . self::CHROME . ' Mobile Safari/537.36',
            $share <= 60 => self::WINDOWS . ' ' . self::CHROME . ' Safari/537.36',
            $share <= 79 => 'Mozilla/5.0 (iPhone; CPU iPhone OS 18_6) ' . self::SAFARI . ' Mobile/15E148 Safari/604.1',
            $share <= 85 => 'Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) ' . self::SAFARI . ' Safari/605.1.15',
            $share <= 93 => self::WINDOWS . ' ' . self::CHROME . ' Safari/537.36 Edg/%1$d.0.0.0',
            default => 'Mozilla/5.0 (X11; Linux x86_64; rv:%d.0) Gecko/20100101 Firefox/%1$d.0',
        }, 140 - $dice->rank(8));
        [$country, $language] = [['US', 'en-US'], ['DE', 'de-DE'], ['FR', 'fr-FR']][$dice->rank(3) - 1];

        return new self([
            "User-Agent: $agent",
            'Accept: ' . self::ACCEPT . (str_contains($agent, 'Chrome') ? 'image/avif,*/*;q=0.8' : '*/*;q=0.8'),
            "Accept-Language: $language",
            "CF-IPCountry: $country",
        ]);
    }

    public static function crawler(Dice $dice): self
    {
        return new self(['User-Agent: ' . self::CRAWLERS[$dice->rank(3) - 1], 'Accept: */*', 'CF-IPCountry: US']);
    }

    /** As the scripts for analytics, advertising and consent do after each page. */
    public function runScripts(Dice $dice): void
    {
        foreach (['_ga', '_fbp', 'cookie_consent'] as $name) {
            $this->fromScripts[$name] ??= (string) $dice->between(1, PHP_INT_MAX);
        }
        $this->fromScripts['sbjs_session'] = (string) $dice->between(1, PHP_INT_MAX);
    }

    /** @param ?array<string, mixed> $form posted, if given */
    public function fetch(string $copy, string $url, ?array $form): Response
    {
        $cookies = ($this->fromSite[$copy] ?? []) + $this->fromScripts;
        $pairs = array_map(static fn (string $name): string => "$name=$cookies[$name]", array_keys($cookies));
        $headers = ['Host: ' . Site::HOST, ...$this->headers, ...$pairs ? ['Cookie: ' . implode('; ', $pairs)] : []];
        $response = Response::fetch($url, $form, $headers);
        foreach ($response->headerLines as $line) {
            if (preg_match('/^Set-Cookie: ([^=]+)=([^;]*)/i', $line, $found)) {
                $this->fromSite[$copy][$found[1]] = $found[2];
                if (stripos($line, 'Max-Age=0') !== false) {
                    unset($this->fromSite[$copy][$found[1]]);
                }
            }
        }

        return $response;
    }
}
