<?php

namespace DemoTest;

use Harness\{DatabaseServer, Response, ShopStack, WebServer};

/** A small shop, and someone who visits it with a form token. Any PHP warning in the shop fails the test. */
final class Visitor
{
    public const TOKEN = 'feedfacefeedfacefeedfacefeedface';
    public const PAGES = ['/', '/category/1', '/product/1', '/search?q=kettle'];

    public readonly ShopStack $stack;
    public readonly WebServer $web;

    public function __construct(array $ini = [], ?DatabaseServer $database = null)
    {
        $this->stack = ShopStack::start(products: 960, database: $database ?? DatabaseServer::shared());
        $ini += ['selectcache.timeout_ms' => 5000, 'error_reporting' => E_ALL, 'log_errors' => 1];
        $this->web = $this->stack->serve(ini: $ini, workers: 2);
        register_shutdown_function(function () {
            echo implode(preg_grep('/PHP (Warning|Notice|Deprecated|Fatal)|on signal/', file($this->web->fpm->log)));
        });
    }

    public function get(string $path): Response
    {
        return $this->web->get($path, ['Cookie: token=' . self::TOKEN]);
    }

    public function post(string $path, array $form): Response
    {
        return $this->web->post($path, $form + ['token' => self::TOKEN], ['Cookie: token=' . self::TOKEN]);
    }

    /** The text of the first element that the XPath finds, or null. */
    public static function text(Response $response, string $xpath): ?string
    {
        $document = new \DOMDocument();
        $document->loadHTML('<?xml encoding="utf-8">' . $response->body, LIBXML_NOERROR);
        $element = (new \DOMXPath($document))->query($xpath)->item(0);

        return $element === null ? null : trim(preg_replace('/\s+/', ' ', $element->textContent));
    }

    /** What the product page shows as 'price', 'stock' or 'sold'. */
    public function sees(string $figure, int $product = 1): ?string
    {
        return self::text($this->get("/product/$product"), "//*[@id='$figure']");
    }

    /** How many SELECTs reach the database for a page. */
    public function selectsFor(string $path): int
    {
        return $this->stack->schema->server->countDuring(fn () => $this->get($path));
    }

    /** Loads a page until it needs no database. */
    public function warm(string $path): void
    {
        \Harness\Wait::until(fn () => $this->selectsFor($path) === 0, "$path to be cached", 20);
    }
}
