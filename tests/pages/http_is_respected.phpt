--TEST--
Statuses, Vary, HEAD, other methods and conditional requests are treated as HTTP asks
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Tests\Pages\Site;

$site = Site::start();

$isStored = function (int $status) use ($site): bool {
    $site->get($path = $site->page("http_response_code($status);"));
    $response = $site->get($path);

    return $response->status === $status ? Site::isHit($response) : throw new Exception("$status is lost");
};
$statuses = [200, 201, 202, 203, 204, 206, 300, 301, 302, 303, 304, 307, 308, 400, 401, 403, 404, 410, 429, 500, 503];
echo 'stored: ', implode(' ', array_filter($statuses, $isStored)), "\n";
$site->showSecond('a status line', 'header("HTTP/1.1 404 Gone Fishing"); echo "none";');
$site->showSecond('a Status header', 'header("Status: 404 Not Found"); echo "none";');
$site->showSecond('a Status header', 'header("Status: 503 Busy"); echo "later";');

$path = $site->page('header("Vary: Accept-Language, x-device"); header("Vary: Cookie", false);');
$headers = ['Accept-Language' => 'en', 'X-Device' => 'phone', 'Cookie' => 'a=1'];
$site->get($path, $headers);
foreach (['Accept-Language', 'X-Device', 'Cookie', 'User-Agent'] as $name) {
    $site->show("Vary, another $name", $path, [$name => 'b=2'] + $headers);
}

$path = $site->page('header("Content-Type: text/plain"); echo "body";');
$site->show('HEAD first', $path, method: 'HEAD');
$site->show('GET', $path);
echo $site->show('HEAD', $path, method: 'HEAD')->header('Content-Type'), "\n";
foreach (['POST', 'PUT', 'DELETE', 'OPTIONS'] as $method) {
    $site->show($method, $path, method: $method);
}
$site->show('GET with a body', $path, body: 'a=1');
$site->show('GET', $path);

$path = $site->page('echo $_SERVER["REQUEST_METHOD"];');
$site->get($path);
$site->show('HEAD of a page that read the method', $path, method: 'HEAD');

$day = fn (int $day) => gmdate(DATE_RFC7231, gmmktime(0, 0, 0, 3, $day, 2020));
$path = $site->page("header('ETag: \"v1\"'); header('Last-Modified: {$day(2)}'); echo 'feed';");
$site->get($path);
foreach (['"v1"', 'W/"v1"', '"v0", "v1"', '*', '"v2"', '"v11"'] as $tags) {
    echo $site->show("If-None-Match $tags", $path, ['If-None-Match' => $tags])->header('ETag'), "\n";
}
foreach ([$day(1), $day(2), $day(3), 'yesterday'] as $date) {
    $site->show("since $date", $path, ['If-Modified-Since' => $date]);
}
$site->show('the tag decides', $path, ['If-None-Match' => '"v2"', 'If-Modified-Since' => $day(3)]);

$path = $site->page(<<<'PHP'
    header('ETag: "v1"');
    ($_SERVER['HTTP_IF_NONE_MATCH'] ?? '') === '"v1"' ? http_response_code(304) : print 'feed';
    PHP);
$site->show('its own 304', $path, ['If-None-Match' => '"v1"']);
$site->show('then no tag', $path);
$site->show('then its tag', $path, ['If-None-Match' => '"v1"']);
$site->show('then another tag', $path, ['If-None-Match' => '"v2"']);

$path = $site->page('header(\'ETag: "v1"\'); echo $_SERVER["HTTP_IF_NONE_MATCH"] ?? "none";');
foreach (['"ann"', null, '"bob"', null] as $tag) {
    $site->show('a page that prints the tag', $path, array_filter(['If-None-Match' => $tag]));
}

$site->showSecond('a tagged 404', 'header(\'ETag: "v1"\', true, 404); echo "none";', '', ['If-None-Match' => '"v1"']);
$site->showSecond('no tag of its own', 'echo "page";', '', ['If-None-Match' => '"v1"', 'If-Modified-Since' => $day(3)]);
?>
--EXPECT--
stored: 200 203 204 300 301 308 404 410
a status line: 404 [hit] none
a Status header: 404 [hit] none
a Status header: 503 [miss; not stored: its status is 503] later
Vary, another Accept-Language: 200 [miss; by $_SERVER['HTTP_ACCEPT_LANGUAGE'] at its Vary header]
Vary, another X-Device: 200 [miss; by $_SERVER['HTTP_X_DEVICE'] at its Vary header]
Vary, another Cookie: 200 [miss; by $_SERVER['HTTP_COOKIE'] at its Vary header]
Vary, another User-Agent: 200 [hit]
HEAD first: 200 [miss; not stored: the request is a HEAD]
GET: 200 [miss] body
HEAD: 200 [hit]
text/plain;charset=UTF-8
POST: 200 [bypass; the request is not a GET or HEAD, or has a body] body
PUT: 200 [bypass; the request is not a GET or HEAD, or has a body] body
DELETE: 200 [bypass; the request is not a GET or HEAD, or has a body] body
OPTIONS: 200 [bypass; the request is not a GET or HEAD, or has a body] body
GET with a body: 200 [bypass; the request is not a GET or HEAD, or has a body] body
GET: 200 [hit] body
HEAD of a page that read the method: 200 [hit]
If-None-Match "v1": 304 [hit]
"v1"
If-None-Match W/"v1": 304 [hit]
"v1"
If-None-Match "v0", "v1": 304 [hit]
"v1"
If-None-Match *: 304 [hit]
"v1"
If-None-Match "v2": 200 [hit] feed
"v1"
If-None-Match "v11": 200 [hit] feed
"v1"
since Sun, 01 Mar 2020 00:00:00 GMT: 200 [hit] feed
since Mon, 02 Mar 2020 00:00:00 GMT: 304 [hit]
since Tue, 03 Mar 2020 00:00:00 GMT: 304 [hit]
since yesterday: 200 [hit] feed
the tag decides: 200 [hit] feed
its own 304: 304 [miss; not stored: its status is 304]
then no tag: 200 [miss; last time: its status is 304] feed
then its tag: 304 [hit]
then another tag: 200 [miss; its code reads the request's If-None-Match or If-Modified-Since] feed
a page that prints the tag: 200 [miss] "ann"
a page that prints the tag: 200 [miss; last time its code reads the request's If-None-Match or If-Modified-Since] none
a page that prints the tag: 200 [miss; its code reads the request's If-None-Match or If-Modified-Since] "bob"
a page that prints the tag: 200 [hit] none
a tagged 404: 404 [hit] none
no tag of its own: 200 [hit] page
