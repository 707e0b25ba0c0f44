--TEST--
A page depends on the text of a derived global only if it uses that variable, in whatever way
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Tests\Pages\Site;

$site = Site::start(['display_errors' => 1]);
$site->web->script('kind.php', 'global $kind, $unset; $kind = $_SERVER["HTTP_X_A"][0]; echo $unset;');
$site->web->script('template.php', 'echo $kind;');
$site->web->script('binding.php', 'global $kind; echo $kind;');
$site->web->script('first.php', 'function first() { return $_SERVER["HTTP_X_A"][0]; }');
$arguments = 'trusted: ["kind.php", "first"], explain: true, derived: ["kind" => first(), "unset" => ""]';
$uses = [
    'echo "plain";',
    '(function () { $kind = "local"; echo $kind; })();',
    '(function () { global $other; echo $GLOBALS["other"]; })();',
    'function unused() { global $kind; }',
    'echo $kind;',
    'require "template.php";',
    'require "binding.php";',
    '(function () { require "binding.php"; })();',
    'eval("echo \$kind;");',
    '(function () { global $kind; echo $kind; })();',
    '(function () { global $kind; echo $kind; })(); unset($GLOBALS["kind"]);',
    '(function () { global $kind; echo $kind; })(); $name = "kind"; unset($$name);',
    '(function () { global $kind; echo $kind; })(); require "kind.php";',
    '(function ($name) { global $$name; echo $$name; })("kind");',
    '(function () { echo $GLOBALS["kind"]; })();',
    '$name = "kind"; echo $GLOBALS[$name];',
    '$name = "kind"; echo $$name;',
    'echo compact("kind")["kind"];',
    'register_shutdown_function(function () { global $kind; echo $kind; });',
];
foreach ($uses as $code) {
    $path = $site->page("require 'kind.php'; $code", 'require "first.php";', $arguments);
    [$first, $alike, $other] = array_map(fn ($value) => $site->get($path, ['X-A' => $value]), ['a1', 'a2', 'b1']);
    echo match ([Site::isHit($alike), Site::isHit($other)]) {
        [true, true] => 'shared',
        [true, false] => "split ($first->body, $other->body)",
    }, ": $code\n";
}
$site->show('it says why', $path, ['X-A' => 'c']);

foreach ([['kind'], ['$kind' => ''], ['kind' => true]] as $derived) {
    try {
        SelectCache\cachePage(derived: $derived);
    } catch (Exception $error) {
        echo $error->getMessage(), "\n";
    }
}
?>
--EXPECT--
shared: echo "plain";
shared: (function () { $kind = "local"; echo $kind; })();
shared: (function () { global $other; echo $GLOBALS["other"]; })();
shared: function unused() { global $kind; }
split (a, b): echo $kind;
split (a, b): require "template.php";
split (a, b): require "binding.php";
split (a, b): (function () { require "binding.php"; })();
split (a, b): eval("echo \$kind;");
split (a, b): (function () { global $kind; echo $kind; })();
split (a, b): (function () { global $kind; echo $kind; })(); unset($GLOBALS["kind"]);
split (a, b): (function () { global $kind; echo $kind; })(); $name = "kind"; unset($$name);
split (a, b): (function () { global $kind; echo $kind; })(); require "kind.php";
split (a, b): (function ($name) { global $$name; echo $$name; })("kind");
split (a, b): (function () { echo $GLOBALS["kind"]; })();
split (a, b): $name = "kind"; echo $GLOBALS[$name];
split (a, b): $name = "kind"; echo $$name;
split (a, b): echo compact("kind")["kind"];
split (a, b): register_shutdown_function(function () { global $kind; echo $kind; });
it says why: 200 [miss; by $GLOBALS['kind'] at an unknown line] c
derived must have a string for each global variable's name, without its $
derived must have a string for each global variable's name, without its $
derived must have a string for each global variable's name, without its $
