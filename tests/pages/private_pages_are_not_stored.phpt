--TEST--
A response for one visitor, or a request with an effect or a source that is not followed, is not stored
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Harness\Scratch;
use Tests\Pages\Site;

$site = Site::start(['sendmail_path' => 'cat >/dev/null', 'session.save_path' => Scratch::folder()]);
$port = Site::$cacheServers[0]->port;

$headers = [
    'Set-Cookie: a=1',
    'set-cookie:a=1',
    'Cache-Control: private',
    'Cache-Control: max-age=60,NO-STORE',
    'Cache-Control: no-cache="Link"',
    'Vary: Accept, *',
    "Content-Security-Policy: script-src 'nonce-abc'",
    "Content-Security-Policy-Report-Only: 'NONCE-abc'",
    "Content-Security-Policy: script-src 'self'",
    'X-Note: private',
];
foreach ($headers as $header) {
    $site->showSecond($header, 'header(' . var_export($header, true) . ');');
}

$effects = [
    'setcookie("a", "1");',
    'header_register_callback(fn () => setcookie("a", "1"));',
    '$page->cancel("a cart");',
    'register_shutdown_function(fn () => $page->cancel("late"));',
    'mail("ann@shop.test", "Hello", "Hello");',
    'session_start(["use_cookies" => 0, "cache_limiter" => ""]);',
    'exec("true");',
    '`true`;',
    'pclose(popen("true", "r"));',
    'fsockopen("127.0.0.1", PORT);',
    'stream_socket_client("tcp://127.0.0.1:PORT");',
    '@file_get_contents("http://127.0.0.1:WEB/still.txt");',
    '(new SelectCache\Cache())->get("a");',
    'file_get_contents("still.txt"); time(); mt_rand();',
];
touch("{$site->web->root}/still.txt");
foreach ($effects as $code) {
    $site->showSecond($code, strtr($code, ['PORT' => $port, 'WEB' => $site->web->port]));
}

$site->showSecond('a cookie before the call', '', 'setcookie("a", "1");');
$site->showSecond('private before the call', '', 'header("Cache-Control: private");');
$site->showSecond('a nonce before the call', '', 'header("Content-Security-Policy: script-src \'nonce-abc\'");');
$site->showSecond('a session before the call', '', 'session_start(["use_cookies" => 0, "cache_limiter" => ""]);');
$site->showSecond('a program before the call', '', 'exec("true");');

$path = $site->page('echo "page";');
$site->show('Authorization', $path, ['Authorization' => 'Bearer ann']);
$site->show('then none', $path);
$site->show('then Authorization', $path, ['Authorization' => 'Basic YW5uOnB3']);
?>
--EXPECT--
Set-Cookie: a=1: 200 [miss; not stored: it has Set-Cookie]
set-cookie:a=1: 200 [miss; not stored: it has Set-Cookie]
Cache-Control: private: 200 [miss; not stored: it has Cache-Control: private]
Cache-Control: max-age=60,NO-STORE: 200 [miss; not stored: it has Cache-Control: no-store]
Cache-Control: no-cache="Link": 200 [miss; not stored: it has Cache-Control: no-cache]
Vary: Accept, *: 200 [miss; not stored: it has Vary: *]
Content-Security-Policy: script-src 'nonce-abc': 200 [miss; not stored: it has a nonce in its Content-Security-Policy]
Content-Security-Policy-Report-Only: 'NONCE-abc': 200 [miss; not stored: it has a nonce in its Content-Security-Policy]
Content-Security-Policy: script-src 'self': 200 [hit]
X-Note: private: 200 [hit]
setcookie("a", "1");: 200 [miss; not stored: it has Set-Cookie]
header_register_callback(fn () => setcookie("a", "1"));: 200 [miss; not stored: it has Set-Cookie]
$page->cancel("a cart");: 200 [miss; not stored: it was cancelled: a cart]
register_shutdown_function(fn () => $page->cancel("late"));: 200 [miss; not stored: it was cancelled: late]
mail("ann@shop.test", "Hello", "Hello");: 200 [miss; last time: it uses mail()]
session_start(["use_cookies" => 0, "cache_limiter" => ""]);: 200 [miss; last time: it uses session_start()]
exec("true");: 200 [miss; last time: it uses exec()]
`true`;: 200 [miss; last time: it uses shell_exec()]
pclose(popen("true", "r"));: 200 [miss; last time: it uses popen()]
fsockopen("127.0.0.1", PORT);: 200 [miss; last time: it uses fsockopen()]
stream_socket_client("tcp://127.0.0.1:PORT");: 200 [miss; last time: it uses stream_socket_client()]
@file_get_contents("http://127.0.0.1:WEB/still.txt");: 200 [miss; last time: it uses file_get_contents()]
(new SelectCache\Cache())->get("a");: 200 [miss; last time: it uses SelectCache\Cache::__construct()]
file_get_contents("still.txt"); time(); mt_rand();: 200 [hit]
a cookie before the call: 200 [miss; not stored: it has Set-Cookie]
private before the call: 200 [miss; not stored: it has Cache-Control: private]
a nonce before the call: 200 [miss; not stored: it has a nonce in its Content-Security-Policy]
a session before the call: 200 [miss; last time: it uses session_start()]
a program before the call: 200 [miss; last time: it uses exec()]
Authorization: 200 [miss; not stored: the request has an Authorization header] page
then none: 200 [miss] page
then Authorization: 200 [hit] page
