--TEST--
A page goes to the cache servers only under a secret or a password, and serves only its own host
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Tests\Pages\Site;

// Random bytes do not shrink, so the servers' size shows whether they have the page.
$bytes = fn () => array_sum(array_map(fn ($server) => $server->stats()['bytes'], Site::$cacheServers));
$code = 'echo random_bytes(100000);';
$setups = [
    'no secret' => [[], ''],
    'a login with no password' => [[], 'login: ["mysql:host=db.test", "shop", ""]'],
    'a password' => [[], 'login: ["mysql:host=db.test", "shop", "only for this test"]'],
    'a secret' => [['selectcache.secret' => 'only for this test'], ''],
];
foreach ($setups as $label => [$ini, $arguments]) {
    $site = Site::start($ini);
    $before = $bytes();
    $site->get($path = $site->page($code, arguments: $arguments));
    $isHit = Site::isHit($site->get($path));
    $isSent = $bytes() - $before > 100000;
    $isHitElsewhere = Site::isHit($site->handOver($ini)->get($path));
    echo "$label: ", json_encode(compact('isHit', 'isSent', 'isHitElsewhere')), "\n";
}
?>
--EXPECT--
no secret: {"isHit":true,"isSent":false,"isHitElsewhere":false}
a login with no password: {"isHit":true,"isSent":false,"isHitElsewhere":false}
a password: {"isHit":true,"isSent":true,"isHitElsewhere":false}
a secret: {"isHit":true,"isSent":true,"isHitElsewhere":false}
