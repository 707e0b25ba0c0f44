--TEST--
An address has at most 32 variants, and visitors beyond them still get their own pages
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
$site = Site::start();
$path = $site->page('echo $_COOKIE["id"];', arguments: 'ttl: 100, explain: true');
$hits = function (int ...$ids) use ($site, $path): int {
    $isHit = function (int $id) use ($site, $path): bool {
        $response = $site->get($path, ['Cookie' => "id=$id"]);

        return $response->body === "$id" ? Site::isHit($response) : throw new Exception("$id got $response->body");
    };

    return count(array_filter($ids, $isHit));
};

echo 'first visits: ', $hits(...range(1, 50)), "\n";
echo 'second visits: ', $hits(...range(1, 50)), "\n";
$site->show('one more', $path, ['Cookie' => 'id=50']);
Time::advance(101);
echo 'once they have expired: ', $hits(50, 50), "\n";

$path = $site->page('for ($i = 0; $i < 5000; $i++) { echo $_COOKIE["c$i"] ?? ""; }');
$site->get($path);
$site->show('very many inputs', $path, ['Cookie' => 'c4999=last']);
$path = $site->page('echo $_COOKIE[str_repeat("n", 100000)] ?? "none";');
$site->get($path);
$site->show('a very long name', $path);
?>
--EXPECT--
first visits: 0
second visits: 32
one more: 200 [miss; by $_COOKIE['id']] 50
once they have expired: 1
very many inputs: 200 [miss; last time: it reads more than 256 parts of the request] last
a very long name: 200 [hit] none
