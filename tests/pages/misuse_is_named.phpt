--TEST--
cachePage() names a bad argument, does nothing where it cannot work, and explains only when asked
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Harness\PhpProcess;
use Tests\Pages\Site;

$site = Site::start();

$calls = ['ttl: 0', 'ttl: PHP_INT_MAX', 'trusted: [1]', 'trusted: [""]', 'login: ["dsn"]', 'login: [1, 2, 3]'];
foreach ([...$calls, 'key: str_repeat("k", 100000)'] as $arguments) {
    $site->web->script($name = md5($arguments) . '.php', <<<PHP
        try {
            echo get_debug_type(SelectCache\\cachePage($arguments));
        } catch (Throwable \$error) {
            echo \$error instanceof SelectCache\\ArgumentException ? \$error->getMessage() : \$error;
        }
        PHP);
    $site->show($arguments, "/$name");
}
foreach (['new SelectCache\Page()', 'serialize($page)', 'var_export(SelectCache\cachePage())'] as $code) {
    $site->showSecond($code, "try { $code; } catch (Throwable \$error) { echo \$error->getMessage(); }");
}
$site->showSecond('the object is dropped', '$page = null; echo "page";');
$response = $site->showSecond('a reason with a line break', '$page->cancel("one\r\nX-Two: 2\0");');
var_dump($response->header('X-Two'));
var_dump($site->get($site->page('$page->cancel(str_repeat("x", 100000));'))->status);

$site->web->script('finally.php', 'try { SelectCache\cachePage(); echo "page"; } catch (Throwable) { echo "caught"; }');
$site->web->script('fiber.php', '(new Fiber(fn () => SelectCache\cachePage()))->start(); echo "page";');
$site->web->script('uncached.php', 'SelectCache\uncached(SelectCache\cachePage(...)); echo "page";');
$site->web->script('shutdown.php', 'register_shutdown_function(fn () => SelectCache\cachePage() ?? print "page");');
foreach (['finally', 'fiber', 'uncached', 'shutdown'] as $name) {
    $site->get("/$name.php");
    $site->show("called in $name.php", "/$name.php");
}

foreach (['explain: false', 'explain: true'] as $arguments) {
    foreach (['echo $_COOKIE["cart"];', 'echo count($_SERVER);', 'exec("true");'] as $code) {
        $site->get($path = $site->page("\n\nfunction show() { $code } show();", arguments: $arguments));
        $verdict = $site->get($path, ['Cookie' => 'cart=private'])->header('X-SelectCache');
        echo strtr($verdict, [$site->web->root . $path => 'FILE', '; last time' => ";\n    last time"]), "\n";
    }
}

$worker = PhpProcess::start(['selectcache.pages' => 1]);
foreach (['/a', '/a'] as $path) {
    $request = ['REQUEST_METHOD' => 'GET', 'HTTP_HOST' => 'shop.test', 'REQUEST_URI' => $path];
    echo 'a long-lived worker: ';
    var_dump($worker->run('$_SERVER = $request; return SelectCache\cachePage();', ['request' => $request]));
}
var_dump(ini_set('selectcache.pages', '1'));
?>
--EXPECT--
ttl: 0: 200 [-] ttl must be from 1 to 2592000 seconds (30 days), not 0
ttl: PHP_INT_MAX: 200 [-] ttl must be from 1 to 2592000 seconds (30 days), not 9223372036854775807
trusted: [1]: 200 [-] trusted must be a list of the names of functions, methods and files
trusted: [""]: 200 [-] trusted must be a list of the names of functions, methods and files
login: ["dsn"]: 200 [-] login must be a list of a DSN, a user and a password, each a string or null
login: [1, 2, 3]: 200 [-] login must be a list of a DSN, a user and a password, each a string or null
key: str_repeat("k", 100000): 200 [miss] SelectCache\Page
new SelectCache\Page(): 200 [hit] Call to private SelectCache\Page::__construct() from global scope
serialize($page): 200 [hit] Serialization of 'SelectCache\Page' is not allowed
var_export(SelectCache\cachePage()): 200 [miss; cachePage() was called twice] NULL
the object is dropped: 200 [hit] page
a reason with a line break: 200 [miss; not stored: it was cancelled: one  X-Two: 2]
NULL
int(200)
called in finally.php: 200 [hit] page
called in fiber.php: 200 [bypass; cachePage() was called from a fiber, or after the script's end] page
called in uncached.php: 200 [bypass; cachePage() was called inside cached(), uncached() or memoize()] page
called in shutdown.php: 200 [bypass; cachePage() was called from a fiber, or after the script's end] page
miss; the request differs from those that were stored in ...
miss; no page is stored for this address;
    last time not stored: it uses ...
miss; no page is stored for this address;
    last time not stored: it uses something whose changes are not seen: ...
miss; the request differs from those that were stored in $_COOKIE['cart'] at FILE:3 in show
miss; no page is stored for this address;
    last time not stored: it uses all of $_SERVER at FILE:3 in show
miss; no page is stored for this address;
    last time not stored: it uses something whose changes are not seen: exec() at FILE:3 in show
a long-lived worker: NULL
a long-lived worker: NULL
bool(false)
