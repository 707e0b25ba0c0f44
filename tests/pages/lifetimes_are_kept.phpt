--TEST--
A page lives for the least of its ttl, its headers' lifetime and expireIn(), and a hit tells its age
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Harness\Time;
use Tests\Pages\Site;

Time::control();
$site = Site::start(['selectcache.ttl' => 300]);
$expires = fn (int $seconds) => "header('Expires: ' . gmdate(DATE_RFC7231, time() + $seconds));";

$lives = [
    'selectcache.ttl' => [300, '', ''],
    'ttl' => [100, '', 'ttl: 100'],
    'a ttl above selectcache.ttl' => [900, '', 'ttl: 900'],
    'max-age' => [60, 'header("Cache-Control: public, Max-Age=60");', ''],
    'max-age above ttl' => [100, 'header("Cache-Control: max-age=9999");', 'ttl: 100'],
    's-maxage before max-age' => [120, 'header("Cache-Control: max-age=0, s-maxage=120");', ''],
    'Expires' => [60, $expires(60), ''],
    'max-age before Expires' => [120, $expires(60) . 'header("Cache-Control: max-age=120");', ''],
    'max-age less Age' => [60, 'header("Cache-Control: max-age=160"); header("Age: 100");', ''],
    'the least expireIn()' => [60, '$page->expireIn(60); $page->expireIn(200);', ''],
    'expireIn() above ttl' => [100, '$page->expireIn(PHP_INT_MAX);', 'ttl: 100'],
];
foreach ($lives as $label => [$seconds, $code, $arguments]) {
    $site->get($path = $site->page($code, arguments: $arguments));
    Time::advance($seconds - 20);
    $before = $site->get($path);
    Time::advance(21);
    $age = intdiv((int) $before->header('Age'), 20) * 20;
    echo "$label: ", json_encode([Site::isHit($before), $age, Site::isHit($site->get($path))]), "\n";
}

foreach (['max-age=0', 'max-age=60, s-maxage=0', 'max-age=soon', 'max-age=-1'] as $value) {
    $site->showSecond($value, "header('Cache-Control: $value');");
}
$site->showSecond('Expires: 0', 'header("Expires: 0");');
$site->showSecond('a past Expires', $expires(-5));
$site->showSecond('expireIn(0)', '$page->expireIn(0);');
$site->showSecond('expireIn(PHP_INT_MIN)', '$page->expireIn(PHP_INT_MIN);');
?>
--EXPECT--
selectcache.ttl: [true,280,false]
ttl: [true,80,false]
a ttl above selectcache.ttl: [true,880,false]
max-age: [true,40,false]
max-age above ttl: [true,80,false]
s-maxage before max-age: [true,100,false]
Expires: [true,40,false]
max-age before Expires: [true,100,false]
max-age less Age: [true,140,false]
the least expireIn(): [true,40,false]
expireIn() above ttl: [true,80,false]
max-age=0: 200 [miss; not stored: its own lifetime is over]
max-age=60, s-maxage=0: 200 [miss; not stored: its own lifetime is over]
max-age=soon: 200 [miss; not stored: its own lifetime is over]
max-age=-1: 200 [miss; not stored: its own lifetime is over]
Expires: 0: 200 [miss; not stored: its own lifetime is over]
a past Expires: 200 [miss; not stored: its own lifetime is over]
expireIn(0): 200 [miss; not stored: its own lifetime is over]
expireIn(PHP_INT_MIN): 200 [miss; not stored: its own lifetime is over]
