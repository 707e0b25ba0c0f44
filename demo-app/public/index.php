<?php

declare(strict_types=1);

use Shop\Application;
use Shop\Data\Fragments;
use Shop\Data\SelectCacheStore;
use Shop\Http\CacheMode;
use Shop\Http\Request;

require __DIR__ . '/../autoload.php';

$request = Request::fromGlobals();
$store = SelectCacheStore::fromEnvironment(keepsLog: $request->showsBar());

$mode = $request->cacheMode();
if ($mode === CacheMode::Pages) {
    ini_set('selectcache.server_timing', $request->showsBar());
    SelectCache\cachePage(explain: true);    // a hit ends the script here
} else {
    header('Cache-Control: no-store');
}

$fragments = new Fragments((string) getenv('SHOP_DSN'), $store->log());
$serve = static fn () => (new Application($store, $request, $fragments))->respond();

// Writes invalidate even with the cache off, so the switch can be flipped at any moment.
$response = $mode === CacheMode::Off ? SelectCache\uncached($serve) : $serve();
$response->send();
