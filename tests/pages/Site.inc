<?php

declare(strict_types=1);

namespace Tests\Pages;

use Harness\{CacheServer, Response, WebServer};

require_once __DIR__ . '/../../harness/autoload.php';
require_once __DIR__ . '/Visit.inc';

/**
 * nginx and PHP-FPM with `selectcache.pages = 1`. Each run of a page's code sends a random mark, so a response is known
 * to be a stored one without trusting X-SelectCache.
 */
final class Site
{
    /** For the words that most lines of a transcript would repeat. */
    private const SHORTHAND = [
        '; no page is stored for this address' => '',
        'the request differs from those that were stored in' => 'by',
        'a statement inside it ' => 'a statement ',
        'last time not stored' => 'last time',
        'it uses something whose changes are not seen: ' => 'it uses ',
        'it was cut short by exit, an error or the visitor' => 'cut short',
    ];

    /** @var list<CacheServer> */
    public static array $cacheServers = [];
    /** @var array<string, true> */
    private static array $marks = [];
    private static int $pages = 0;

    public function __construct(public readonly WebServer $web)
    {
    }

    /**
     * @param array<string, scalar> $ini
     * @param mixed ...$more for WebServer::start()
     */
    public static function start(array $ini = [], mixed ...$more): self
    {
        self::$cacheServers = self::$cacheServers ?: CacheServer::cluster(2);
        $ini += ['selectcache.pages' => 1, 'display_errors' => 0, 'output_buffering' => 0];

        return new self(WebServer::start(...$more, ini: $ini + ['variables_order' => 'EGPCS']));
    }

    /** Another host takes over this one's files and port, which is part of a page's address. */
    public function handOver(array $ini = []): self
    {
        $this->web->stop();

        return self::start($ini, root: $this->web->root, port: $this->web->port);
    }

    /** Writes a script in which $code follows `$page = cachePage($arguments)`, and returns its path. */
    public function page(string $code, string $before = '', string $arguments = 'explain: true'): string
    {
        $name = 'page' . ++self::$pages . '.php';
        $mark = 'headers_sent() || header("X-Mark: " . bin2hex(random_bytes(8)));';
        $this->web->script($name, "$before \$page = SelectCache\\cachePage($arguments); $mark $code");

        return "/$name";
    }

    /** Takes the arguments of a Visit. */
    public function get(mixed ...$request): Response
    {
        return self::checked((new Visit($this->web, ...$request))->response());
    }

    /** Prints a visit's status, X-SelectCache and body. */
    public function show(string $label, mixed ...$request): Response
    {
        $response = $this->get(...$request);
        $verdict = strtr($response->header('X-SelectCache') ?? '-', self::SHORTHAND);
        $verdict = preg_replace('~ at \S*/page\d+\.php:1|\S*/(?=\w+\.php)~', '', $verdict);
        echo rtrim("$label: $response->status [$verdict] $response->body"), "\n";

        return $response;
    }

    /** Prints the second of two like visits to a new page. */
    public function showSecond(string $label, string $code, string $before = '', array $headers = []): Response
    {
        $this->get($path = $this->page($code, $before), $headers);

        return $this->show($label, $path, $headers);
    }

    public static function isHit(Response $response): bool
    {
        return $response->header('X-SelectCache') === 'hit';
    }

    /** Complains if X-SelectCache and the mark disagree. */
    public static function checked(Response $response): Response
    {
        $mark = $response->header('X-Mark');
        if ($mark !== null && isset(self::$marks[$mark]) !== self::isHit($response)) {
            echo "X-SelectCache is untrue: {$response->header('X-SelectCache')}\n";
        }
        self::$marks[(string) $mark] = true;

        return $response;
    }
}
