<?php

declare(strict_types=1);

use Shop\Application;
use Shop\Data\Fragments;
use Shop\Data\SelectCacheStore;
use Shop\Http\Request;

require __DIR__ . '/../autoload.php';

$request = Request::fromGlobals();
$store = SelectCacheStore::fromEnvironment(keepsLog: $request->showsBar());
$fragments = new Fragments((string) getenv('SHOP_DSN'), $store->log());
$serve = static fn () => (new Application($store, $request, $fragments))->respond();

// Writes invalidate even with the cache off, so the switch can be flipped at any moment.
$response = $request->usesCache() ? $serve() : SelectCache\uncached($serve);
$response->send();
