<?php

declare(strict_types=1);

use Shop\Application;
use Shop\Data\SelectCacheStore;
use Shop\Http\Request;

require __DIR__ . '/../autoload.php';

$request = Request::fromGlobals();
$store = SelectCacheStore::fromEnvironment(keepsLog: $request->showsBar());
$serve = static fn () => (new Application($store, $request))->respond();

// Writes invalidate even with the cache off, so the switch can be flipped at any moment.
$response = $request->usesCache() ? $serve() : SelectCache\uncached($serve);
$response->send();
