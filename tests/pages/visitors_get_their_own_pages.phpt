--TEST--
A page goes only to visitors who agree in all that its code read, and in the address
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Tests\Pages\Site;

$site = Site::start();

$path = $site->page('echo $_SERVER["REMOTE_ADDR"] === "127.0.0.2" ? "private" : http_response_code(403) * 0;');
$site->show('admitted', $path, from: '127.0.0.2');
$site->show('outsider', $path, from: '127.0.0.3');
$site->show('admitted', $path, from: '127.0.0.2');

$reads = [
    'User-Agent' => ['$_SERVER["HTTP_USER_AGENT"]', 'Mobile', 'Desktop'],
    'Accept-Language' => ['getenv("HTTP_ACCEPT_LANGUAGE")', 'en', 'de'],
    'CF-IPCountry' => ['getallheaders()["Cf-Ipcountry"]', 'US', 'DE'],
    'Cookie' => ['$_COOKIE["_fbp"]', '_fbp=1', '_fbp=2'],
];
foreach ($reads as $header => [$read, $one, $other]) {
    $path = $site->page("echo $read ?? 'none';");
    foreach ([$one, $other, $one, $other] as $value) {
        $site->show($value, $path, [$header => $value]);
    }
}

$path = $site->page('var_export($_COOKIE["lang"] ?? null);');
$site->show('absent', $path);
$site->show('empty', $path, ['Cookie' => 'lang=']);
$site->show('an array', $path, ['Cookie' => 'lang[]=']);
$site->show('cookies that nothing reads', $path, ['Cookie' => 'consent=yes; sbjs_first=1', 'User-Agent' => 'Other']);

$behindProxy = 'if (($_SERVER["HTTP_X_FORWARDED_PROTO"] ?? "") === "https") { $_SERVER["HTTPS"] = "on"; }';
$redirect = 'if (empty($_SERVER["HTTPS"])) { header("Location: https://shop.test/", true, 301); exit; } echo "safe";';
foreach ([$site->page("$behindProxy $redirect"), $site->page($redirect, before: $behindProxy)] as $path) {
    foreach (['http', 'https', 'http', 'https'] as $scheme) {
        $site->show($scheme, $path, ['X-Forwarded-Proto' => $scheme]);
    }
}

$path = $site->page('echo $_COOKIE["user"];', before: '$_COOKIE["user"] = strtoupper($_COOKIE["user"] ?? "");');
$site->show('changed before the call', $path, ['Cookie' => 'user=ann']);
$site->show('changed before the call', $path, ['Cookie' => 'user=bob']);

$path = $site->page('', arguments: 'key: file_get_contents("version"), explain: true');
file_put_contents("{$site->web->root}/version", '1');
$site->get($path);
$site->show('the same address', $path);
$site->show('another host', $path, ['Host' => 'other.test']);
$site->show('another port', $path, ['Host' => 'shop.test:8080']);
$site->show('another query', "$path?a=1");
file_put_contents("{$site->web->root}/version", '2');
$site->show('another key', $path);

rename($site->web->root . $site->page('echo $_SERVER["REQUEST_URI"];'), "{$site->web->root}/index.php");
foreach (['/a', '/b', '/A', '/%61', '/a'] as $path) {
    $site->show('through a front controller', $path);
}
?>
--EXPECT--
admitted: 200 [miss] private
outsider: 403 [miss; by $_SERVER['REMOTE_ADDR']; not stored: its status is 403] 0
admitted: 200 [hit] private
Mobile: 200 [miss] Mobile
Desktop: 200 [miss; by $_SERVER['HTTP_USER_AGENT']] Desktop
Mobile: 200 [hit] Mobile
Desktop: 200 [hit] Desktop
en: 200 [miss] en
de: 200 [miss; by $_SERVER['HTTP_ACCEPT_LANGUAGE']] de
en: 200 [hit] en
de: 200 [hit] de
US: 200 [miss] US
DE: 200 [miss; by all headers] DE
US: 200 [hit] US
DE: 200 [hit] DE
_fbp=1: 200 [miss] 1
_fbp=2: 200 [miss; by $_COOKIE['_fbp']] 2
_fbp=1: 200 [hit] 1
_fbp=2: 200 [hit] 2
absent: 200 [miss] NULL
empty: 200 [miss; by $_COOKIE['lang']] ''
an array: 200 [miss; by $_COOKIE['lang']] array (
  0 => '',
)
cookies that nothing reads: 200 [hit] NULL
http: 301 [miss]
https: 200 [miss; by $_SERVER['HTTP_X_FORWARDED_PROTO']] safe
http: 301 [hit]
https: 200 [hit] safe
http: 301 [miss]
https: 200 [miss; by $_SERVER['HTTP_X_FORWARDED_PROTO']] safe
http: 301 [hit]
https: 200 [hit] safe
changed before the call: 200 [miss] ANN
changed before the call: 200 [miss; by $_COOKIE['user']] BOB
the same address: 200 [hit]
another host: 200 [miss]
another port: 200 [miss]
another query: 200 [miss]
another key: 200 [miss]
through a front controller: 200 [miss] /a
through a front controller: 200 [miss] /b
through a front controller: 200 [miss] /A
through a front controller: 200 [miss] /%61
through a front controller: 200 [hit] /a
