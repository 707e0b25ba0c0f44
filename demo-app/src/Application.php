<?php

declare(strict_types=1);

namespace Shop;

use SelectCache\DatabaseException;
use Shop\Data\Catalogue;
use Shop\Data\Fragments;
use Shop\Data\Store;
use Shop\Data\Till;
use Shop\Http\CacheMode;
use Shop\Http\FormGuard;
use Shop\Http\Page;
use Shop\Http\Redirect;
use Shop\Http\Request;
use Shop\Http\Response;
use Shop\Pages\Browsing;
use Shop\Pages\ClusterPage;
use Shop\Pages\PriceEditor;
use Shop\Pages\ProductPage;

/** Answers one request: finds its page, and puts the layout and the bar around it. */
final class Application
{
    private readonly Catalogue $catalogue;
    private readonly FormGuard $guard;

    public function __construct(
        private readonly Store $store,
        private readonly Request $request,
        private readonly Fragments $fragments = new Fragments(),
    ) {
        $this->catalogue = new Catalogue($store);
        $this->guard = new FormGuard($request);
    }

    public function respond(): Response
    {
        try {
            $result = $this->route();
            if ($result instanceof Redirect) {
                return new Response(303, '', ["Location: $result->location", ...$result->headers]);
            }

            return $this->render($result, $this->catalogue->departments());
        } catch (DatabaseException $error) {
            error_log("shop: {$error->getMessage()}");

            return $this->render(Page::problem(503, 'The database failed', 'The cause is in the PHP error log.'), []);
        }
    }

    private function route(): Page|Redirect
    {
        [$section, $rest] = explode('/', trim($this->request->path, '/'), 2) + [1 => null];
        $id = $rest === null ? 0 : Request::parseNumber($rest) ?? 0;
        $route = $rest === null ? "/$section" : "/$section/ID";

        return match ($this->request->method) {
            'GET', 'HEAD' => $this->moveSwitch() ?? $this->get($route, $id),
            'POST' => $this->post($route, $id),
            default => Page::problem(501, 'Unknown request', 'The shop answers GET and POST.'),
        };
    }

    /** The cookie goes with a redirect, since a page that sets one is not stored. */
    private function moveSwitch(): ?Redirect
    {
        $mode = CacheMode::parse($this->request->text('switch'));

        return $mode === null
            ? null
            : new Redirect($this->request->link(['switch' => null]), [Response::cookie('cache', $mode->value)]);
    }

    private function get(string $route, int $id): Page
    {
        $browsing = new Browsing($this->catalogue, $this->fragments, $this->request);

        return match ($route) {
            '/' => $browsing->home(),
            '/category/ID' => $browsing->category($id),
            '/search' => $browsing->search(),
            '/product/ID' => $this->productPage()->show($id),
            '/prices' => $this->priceEditor()->show(),
            '/compare' => new Page('compare', 'With and without the cache'),
            '/cluster' => (new ClusterPage($this->request))->show(),
            default => Page::notFound('page'),
        };
    }

    private function post(string $route, int $id): Page|Redirect
    {
        if (!$this->guard->allowsPost()) {
            return Page::problem(403, 'That form has expired', 'Nothing was changed. Reload the form and try again.');
        }

        return match ($route) {
            '/product/ID' => $this->productPage()->order($id),
            '/prices' => $this->priceEditor()->save(),
            default => Page::notFound('form'),
        };
    }

    private function productPage(): ProductPage
    {
        $till = new Till($this->store);

        return new ProductPage($this->catalogue, $this->fragments, $till, $this->request, $this->guard);
    }

    private function priceEditor(): PriceEditor
    {
        return new PriceEditor($this->catalogue, new Till($this->store), $this->request, $this->guard);
    }

    /** @param list<array<string, mixed>> $departments */
    private function render(Page $page, array $departments): Response
    {
        $log = $this->store->log();
        ob_start();
        show('layout', ['page' => $page, 'departments' => $departments, 'request' => $this->request, 'log' => $log]);
        $headers = $this->guard->headers();
        if ($log !== null) {
            $headers[] = sprintf(
                'Server-Timing: page;dur=%.3F, queries;desc=%d, database;desc=%d',
                $this->request->elapsedMilliseconds(),
                $log->total(),
                $log->sentToDatabase(),
            );
        }

        return new Response($page->status, ob_get_clean(), $headers);
    }
}
