--TEST--
Visitors who miss together share one render, but do not queue for a page that is never stored
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Harness\Wait;
use Tests\Pages\{Site, Visit};

$site = Site::start(['selectcache.lease_ms' => 60000], workers: 4);
$root = $site->web->root;
$site->web->script('gate.php', <<<'PHP'
    function arrive(string $step) { touch("$step." . getmypid()); }
    function pass() { arrive('render'); while (!file_exists('open')) { usleep(1000); clearstatcache(); } }
    PHP);
$page = fn (string $code) => $site->page("$code; pass();", 'require "gate.php"; arrive("call");');
$await = fn (int $count, string $step) => Wait::until(fn () => count(glob("$root/$step.*")) >= $count, $step, 20);

/** Lets the renders end once so many have begun, and prints what each of four visitors got. */
$crowd = function (string $label, string $path, int $renders, array $users) use ($site, $root, $await): void {
    array_map(unlink(...), glob("$root/{call.*,render.*,open}", GLOB_BRACE));
    $visits = array_map(fn ($user) => new Visit($site->web, $path, ['Cookie' => "user=$user"]), $users);
    $await(4, 'call');
    $await($renders, 'render');
    touch("$root/open");
    $responses = array_map(fn (Visit $visit) => $visit->response(), $visits);
    $marks = array_unique(array_map(fn ($response) => $response->header('X-Mark'), $responses));
    echo "$label: ", count($marks), ' rendered, ', json_encode(array_column($responses, 'body')), "\n";
};

$crowd('a new page', $page('echo "page"'), 1, ['a', 'b', 'c', 'd']);
$crowd('a new page that reads a cookie', $page('echo $_COOKIE["user"]'), 1, ['a', 'b', 'c', 'd']);

foreach (['setcookie("a", "1")', '$page->cancel("no")', 'http_response_code(403)', 'count($_SERVER) . ""'] as $code) {
    $site->get($path = $page($code));
    $crowd($code, $path, 4, ['a', 'a', 'a', 'a']);
}
?>
--EXPECT--
a new page: 1 rendered, ["page","page","page","page"]
a new page that reads a cookie: 4 rendered, ["a","b","c","d"]
setcookie("a", "1"): 4 rendered, ["","","",""]
$page->cancel("no"): 4 rendered, ["","","",""]
http_response_code(403): 4 rendered, ["","","",""]
count($_SERVER) . "": 4 rendered, ["","","",""]
