--TEST--
A click id costs no hit unless the page read it, and never reaches another visitor
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Tests\Pages\Site;

$site = Site::start();

$path = $site->page('echo strstr($_SERVER["REQUEST_URI"], "?"), " ", $_SERVER["QUERY_STRING"], " ", $_GET["p"];');
$site->show('a miss runs untouched', "$path?p=1&fbclid=ann");
$site->show('and is not stored', "$path?p=1&fbclid=ann");
$site->show('without one', "$path?p=1");
foreach (['p=1&fbclid=bob', 'gclid=x&p=1', 'utm_source=a&p=1&utm_medium=b', 'p=1&fbclid'] as $query) {
    $site->show($query, "$path?$query");
}
foreach (['p=1&fbclid2=x', 'p=1&my_utm_source=x', 'p=fbclid', 'p=1%26fbclid=x', 'p=2&fbclid=x'] as $query) {
    $site->show($query, "$path?$query");
}

$pages = [
    'read by name' => 'echo $_GET["utm_source"] ?? "none";',
    'read in $_REQUEST' => 'echo $_REQUEST["utm_source"] ?? "none";',
    'read by filter_input()' => 'echo filter_input(INPUT_GET, "utm_source");',
    'all of $_GET' => 'echo count($_GET);',
    'a redirect' => 'header("Location: /new?$_SERVER[QUERY_STRING]", true, 301);',
];
foreach ($pages as $label => $code) {
    $site->get($path = $site->page($code));
    $site->show("$label, with one", "$path?utm_source=mail");
    $site->show("$label, spelled otherwise", "$path?utm%5Fsource=mail");
    $site->show("$label, without", $path);
}
$site->get($path = $site->page($pages['read by name']));
$site->show('another than it read', "$path?fbclid=x");

$site = Site::start(['arg_separator.input' => '&;']);
$site->get($path = $site->page('echo $_GET["p"] ?? "none";'));
$site->show('a parameter behind another separator', "$path?fbclid=x;p=2");
?>
--EXPECT--
a miss runs untouched: 200 [miss; not stored: the address has a click id] ?p=1&fbclid=ann p=1&fbclid=ann 1
and is not stored: 200 [miss; not stored: the address has a click id] ?p=1&fbclid=ann p=1&fbclid=ann 1
without one: 200 [miss] ?p=1 p=1 1
p=1&fbclid=bob: 200 [hit] ?p=1 p=1 1
gclid=x&p=1: 200 [hit] ?p=1 p=1 1
utm_source=a&p=1&utm_medium=b: 200 [hit] ?p=1 p=1 1
p=1&fbclid: 200 [hit] ?p=1 p=1 1
p=1&fbclid2=x: 200 [miss] ?p=1&fbclid2=x p=1&fbclid2=x 1
p=1&my_utm_source=x: 200 [miss] ?p=1&my_utm_source=x p=1&my_utm_source=x 1
p=fbclid: 200 [miss] ?p=fbclid p=fbclid fbclid
p=1%26fbclid=x: 200 [miss] ?p=1%26fbclid=x p=1%26fbclid=x 1&fbclid=x
p=2&fbclid=x: 200 [miss; not stored: the address has a click id] ?p=2&fbclid=x p=2&fbclid=x 2
read by name, with one: 200 [miss; by $_GET['utm_source']; not stored: the address has a click id] mail
read by name, spelled otherwise: 200 [miss] mail
read by name, without: 200 [hit] none
read in $_REQUEST, with one: 200 [miss; by $_GET['utm_source']; not stored: the address has a click id] mail
read in $_REQUEST, spelled otherwise: 200 [miss] mail
read in $_REQUEST, without: 200 [hit] none
read by filter_input(), with one: 200 [miss; by $_GET['utm_source']; not stored: the address has a click id] mail
read by filter_input(), spelled otherwise: 200 [miss] mail
read by filter_input(), without: 200 [hit]
all of $_GET, with one: 200 [miss; by all of $_GET; not stored: the address has a click id] 1
all of $_GET, spelled otherwise: 200 [miss] 1
all of $_GET, without: 200 [hit] 0
a redirect, with one: 301 [miss; the stored redirect would lose the click id; not stored: the address has a click id]
a redirect, spelled otherwise: 301 [miss]
a redirect, without: 301 [hit]
another than it read: 200 [hit] none
a parameter behind another separator: 200 [miss] 2
