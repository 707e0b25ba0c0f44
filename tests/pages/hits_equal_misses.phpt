--TEST--
A hit has the headers and body of a miss, and what was sent before the call belongs to each request
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Harness\Response;
use Tests\Pages\Site;

$site = Site::start();
$headers = fn (Response $response, string $names) => implode(' | ', preg_grep("/^($names):/i", $response->headerLines));

$cases = [
    'repeated headers' => ['', 'header("Link: <a>"); header("Link: <b>", false); header("Link: <a>", false);'],
    'added to' => ['header("Link: <a>");', 'header("Link: <b>", false);'],
    'repeated after the call' => ['header("Link: <a>");', 'header("Link: <a>", false);'],
    'replaced' => ['header("Link: <a>");', 'header("link: <b>");'],
    'removed' => ['header("Link: <a>");', 'header_remove("Link");'],
    'all removed' => ['header("Link: <a>");', 'header_remove();'],
    'a type' => ['header("Content-Type: text/plain");', ''],
    'a type replaced' => ['header("Content-Type: text/plain");', 'header("Content-Type: image/png");'],
    'no type' => ['', 'ini_set("default_mimetype", "");'],
    'no character set' => ['', 'ini_set("default_charset", ""); header("Content-Type: text/csv");'],
    'a length' => ['', 'header("Content-Length: 4"); echo "page";'],
    'Location with 404' => ['', 'header("Location: /a"); http_response_code(404);'],
    'a status before' => ['http_response_code(404);', 'echo "page";'],
    'a callback before' => ['header_register_callback(fn () => header("Link: <a>", false));', 'echo "page";'],
    'every byte' => ['', 'echo implode(array_map(chr(...), range(0, 255)));'],
    'flushed' => ['', 'echo "one"; flush(); ob_start(); echo "two"; ob_flush(); echo "three"; ob_end_clean();'],
    '3 MB' => ['', 'echo random_bytes(3 << 20);'],
    'printed before' => ['echo "early";', 'echo "page";'],
    'buffered before' => ['ob_start(); echo "early";', 'echo "page";'],
    'a handler before' => ['ob_start(fn ($page) => "<$page>");', 'echo "page";'],
    'a handler with a header' => ['ob_start(function ($page) { header("Link: <a>", false); return $page; });', ''],
    'a handler after' => ['', 'ob_start(fn ($page) => "<$page>"); echo "page";'],
    'a shutdown function before' => ['register_shutdown_function(fn () => print "end");', 'echo "page";'],
    'a destructor before' => ['$end = new class { function __destruct() { echo "end"; } };', 'echo "page";'],
    'a shutdown function after' => ['', 'register_shutdown_function(fn () => print "end"); echo "page";'],
    'ended early' => ['', 'echo "page"; fastcgi_finish_request(); echo "unsent";'],
];
$essence = fn (Response $response) => [
    $response->status,
    ...array_map(fn ($names) => $headers($response, $names), ['Link', 'Content-Type', 'Content-Length', 'Location']),
    $response->body,
];
foreach ($cases as $label => [$before, $code]) {
    $path = $site->page($code, $before);
    [$first, $second] = [$site->get($path), $site->get($path)];
    echo "$label: ", $second->header('X-SelectCache') ?? 'no header', "\n";
    if ($essence($first) !== $essence($second)) {
        var_dump($essence($first), $essence($second));
    }
}

$path = $site->page('echo "page";', before: 'header("X-Request: " . file_get_contents("id"));');
foreach (['one', 'two'] as $id) {
    file_put_contents("{$site->web->root}/id", $id);
    echo $headers($site->show('an id for each request', $path), 'X-Request'), "\n";
}
$path = $site->page('echo "page";', before: 'header("Access-Control-Allow-Origin: $_SERVER[HTTP_ORIGIN]");');
foreach (['a.test', 'b.test', 'a.test'] as $origin) {
    echo $headers($site->show('CORS', $path, ['Origin' => $origin]), 'Access-Control-Allow-Origin'), "\n";
}
?>
--EXPECT--
repeated headers: hit
added to: hit
repeated after the call: hit
replaced: hit
removed: hit
all removed: hit
a type: hit
a type replaced: hit
no type: hit
no character set: hit
a length: hit
Location with 404: hit
a status before: hit
a callback before: hit
every byte: hit
flushed: hit
3 MB: hit
printed before: no header
buffered before: bypass; cachePage() was called after output
a handler before: hit
a handler with a header: hit
a handler after: hit
a shutdown function before: hit
a destructor before: hit
a shutdown function after: hit
ended early: hit
an id for each request: 200 [miss] page
X-Request: one
an id for each request: 200 [hit] page
X-Request: two
CORS: 200 [miss] page
Access-Control-Allow-Origin: a.test
CORS: 200 [miss; by $_SERVER['HTTP_ORIGIN']] page
Access-Control-Allow-Origin: b.test
CORS: 200 [hit] page
Access-Control-Allow-Origin: a.test
