<?php

/** The demo shop, on the store that this PHP-FPM's environment names. preload.php has loaded the classes. */

declare(strict_types=1);

use Bench\Variant;
use Shop\Application;
use Shop\Http\Request;

$store = Variant::from(getenv('SHOP_VARIANT'))->store();
$response = (new Application($store, Request::fromGlobals()))->respond();
if (isset($_GET['stats'])) {
    header('X-Stats: ' . json_encode(SelectCache\stats()));
}
$response->send();
