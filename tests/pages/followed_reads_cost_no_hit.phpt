--TEST--
A read by name splits a page by that input alone, and any other use by the whole array
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Tests\Pages\Site;

$site = Site::start(['request_order' => 'GPC']);
$compare = function (string $label, string $path) use ($site): void {
    $isHit = fn (string $cookies) => Site::isHit($site->get($path, ['Cookie' => $cookies, 'X-A' => $cookies[2]]));
    $isHit('a=1; b=1');
    echo match ([$isHit('a=1; b=1'), $isHit('a=1; b=2'), $isHit('a=2; b=1')]) {
        [true, true, true] => 'not noted',
        [true, true, false] => 'by name',
        [true, false, false] => 'whole',
        [false, false, false] => 'not stored',
    }, ": $label\n";
};

$reads = [
    'echo $_COOKIE["a"];',
    '$name = "a"; echo isset($_COOKIE[$name]), "$_COOKIE[a]";',
    '$name = "a"; $all[$name] = sprintf($_COOKIE[$name], $name);',
    'echo $_REQUEST["a"];',
    'echo $_SERVER["HTTP_X_A"];',
    'echo $_ENV["HTTP_X_A"];',
    'echo array_key_exists("a", $_COOKIE);',
    'echo $GLOBALS["_COOKIE"]["a"];',
    'echo getenv("HTTP_X_A");',
    'echo filter_input(INPUT_COOKIE, "a");',
    '(function () { $copy = $_COOKIE; echo $copy["a"]; })();',
    '(function ($a, $b) { $all = ["get" => $_GET, "cookie" => $_COOKIE]; echo $all[$a][$b]; })("cookie", "a");',
    'if (random_int(1, 1) === 2) { print_r($_SERVER); }',
    'echo $_SERVER["REQUEST_TIME"], $_SERVER["REQUEST_TIME_FLOAT"];',
    '$name = "title"; echo $GLOBALS[$name] ?? "", $$name ?? "", count(compact("name"));',
    'echo count($_COOKIE);',
    '$copy = $_COOKIE; echo $copy["a"];',
    'echo count(getallheaders());',
    'echo count($_SERVER);',
];
foreach ($reads as $code) {
    $compare($code, $site->page($code));
}
file_put_contents($site->web->root . '/shop.php', '<?php namespace Shop; echo array_key_exists("a", $_COOKIE);');
$compare('array_key_exists() in a namespace', $site->page('require "shop.php";'));

$site->web->script('vars.php', <<<'PHP'
    function tidy() { return count($_SERVER); }
    function callsAnother() { return count($_SERVER) + another(); }
    function another() { return $_COOKIE['a']; }
    class Request { static function tidy() { return count($_SERVER); } }
    $count = count($_COOKIE);
    PHP);
$trusting = [
    ['tidy();', '"tidy", "vars.php"'],
    ['Request::tidy();', '"Request::tidy", "vars.php"'],
    ['Request::tidy();', '"tidy", "vars.php"'],
    ['callsAnother();', '"callsAnother", "vars.php"'],
    ['another();', '"vars.php"'],
    ['', '"ars.php"'],
];
foreach ($trusting as [$code, $places]) {
    $compare("$code trusting $places", $site->page("require 'vars.php'; $code", arguments: "trusted: [$places]"));
}
$trusted = 'trusted: ["tidy", "vars.php"]';
$compare('trusted, before the call', $site->page('', 'require "vars.php"; tidy();', $trusted));
$compare('trusted, and read again elsewhere', $site->page('count($_COOKIE) . "";', 'require "vars.php";', $trusted));
?>
--EXPECT--
by name: echo $_COOKIE["a"];
by name: $name = "a"; echo isset($_COOKIE[$name]), "$_COOKIE[a]";
by name: $name = "a"; $all[$name] = sprintf($_COOKIE[$name], $name);
by name: echo $_REQUEST["a"];
by name: echo $_SERVER["HTTP_X_A"];
by name: echo $_ENV["HTTP_X_A"];
by name: echo array_key_exists("a", $_COOKIE);
by name: echo $GLOBALS["_COOKIE"]["a"];
by name: echo getenv("HTTP_X_A");
by name: echo filter_input(INPUT_COOKIE, "a");
by name: (function () { $copy = $_COOKIE; echo $copy["a"]; })();
by name: (function ($a, $b) { $all = ["get" => $_GET, "cookie" => $_COOKIE]; echo $all[$a][$b]; })("cookie", "a");
not noted: if (random_int(1, 1) === 2) { print_r($_SERVER); }
not noted: echo $_SERVER["REQUEST_TIME"], $_SERVER["REQUEST_TIME_FLOAT"];
not noted: $name = "title"; echo $GLOBALS[$name] ?? "", $$name ?? "", count(compact("name"));
whole: echo count($_COOKIE);
whole: $copy = $_COOKIE; echo $copy["a"];
whole: echo count(getallheaders());
not stored: echo count($_SERVER);
by name: array_key_exists() in a namespace
not noted: tidy(); trusting "tidy", "vars.php"
not noted: Request::tidy(); trusting "Request::tidy", "vars.php"
not stored: Request::tidy(); trusting "tidy", "vars.php"
by name: callsAnother(); trusting "callsAnother", "vars.php"
by name: another(); trusting "vars.php"
whole:  trusting "ars.php"
not noted: trusted, before the call
whole: trusted, and read again elsewhere
