--TEST--
Prepended files, compression, pools and opcache's file cache mix up no pages
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Harness\Scratch;
use Tests\Pages\Site;

$root = Scratch::folder();
file_put_contents("$root/first.php", '<?php $lang = $_COOKIE["lang"]; SelectCache\cachePage(explain: true);');
file_put_contents("$root/last.php", '<?php echo " appended";');
$site = Site::start(['auto_prepend_file' => "$root/first.php", 'auto_append_file' => "$root/last.php"], root: $root);
$site->web->script('one.php', 'echo "one $lang";');
$site->web->script('two.php', 'echo "two $lang";');
$site->web->script('exits.php', 'echo "half"; exit;');
$visits = [['one', 'en'], ['two', 'en'], ['one', 'de'], ['one', 'en'], ['exits', 'en'], ['exits', 'en']];
foreach ($visits as [$name, $lang]) {
    $site->show('prepended', "/$name.php", ['Cookie' => "lang=$lang"]);
}

$compressing = Site::start(['zlib.output_compression' => 1, 'output_buffering' => 4096]);
$site = Site::start(['output_buffering' => 4096]);
$setups = [
    'zlib.output_compression' => [$compressing, '', ''],
    'ini_set()' => [$site, '', 'ini_set("zlib.output_compression", "1");'],
    'ob_gzhandler' => [$site, '', 'ob_start("ob_gzhandler");'],
    'ob_gzhandler before the call' => [$site, 'ob_start("ob_gzhandler");', ''],
];
foreach ($setups as $label => [$server, $before, $code]) {
    $path = $server->page("$code echo 'page';", $before);
    echo "$label:";
    foreach (['', 'gzip', 'deflate', '', 'gzip', 'deflate'] as $accepted) {
        $response = $server->get($path, array_filter(['Accept-Encoding' => $accepted]));
        $body = $response->header('Content-Encoding') === null ? $response->body : zlib_decode($response->body);
        $isRight = $body === 'page' && (string) $response->header('Content-Encoding') === $accepted;
        echo ' ', $isRight ? strtok($response->header('X-SelectCache'), ';') : "wrong for '$accepted'";
    }
    echo "\n";
}

// Both pools get the same address, as they do when nginx picks one by a cookie or the like.
$sockets = Scratch::folder();
$pool = fn (string $name) => "[$name]\nlisten = $sockets/$name\npm = static\npm.max_children = 1\nenv[SHOP] = $name\n";
$site->web->fpm->configure($pool('one') . $pool('two') . $pool('third') . 'php_admin_value[selectcache.pages] = 0');
$paths = [$site->page('echo getenv("SHOP"), $_COOKIE["a"];'), $site->page('echo getenv("SHOP", true);')];
$web = $site->web;
foreach ([['third', 1], ['one', 1], ['one', 2], ['two', 1], ['one', 1]] as [$name, $cookie]) {
    $web->stop();
    $web = $web->throughPool("$sockets/$name", $web->port);
    foreach ($paths as $path) {
        (new Site($web))->show("pool $name", $path, ['Cookie' => "a=$cookie"]);
    }
}

$site->web->fpm->configure($pool('one') . $pool('two') . 'php_admin_value[precision] = 3');
$path = $site->page('echo 1 / 3;');
foreach (['one', 'two', 'one'] as $name) {
    $web->stop();
    $web = $web->throughPool("$sockets/$name", $web->port);
    (new Site($web))->show("settings of pool $name", $path);
}

$fileCache = ['opcache.file_cache' => Scratch::folder()];
$site = Site::start(['selectcache.pages' => 0] + $fileCache);
$site->show('into the file cache', $path = $site->page('echo $_COOKIE["a"];'), ['Cookie' => 'a=1']);
foreach (['compiled again', 'from the file cache'] as $label) {
    $site = $site->handOver($fileCache);
    foreach (['a=1', 'a=2', 'a=1'] as $cookie) {
        $site->show($label, $path, ['Cookie' => $cookie]);
    }
}
?>
--EXPECT--
prepended: 200 [miss] one en appended
prepended: 200 [miss] two en appended
prepended: 200 [miss; by $_COOKIE['lang'] at first.php:1] one de appended
prepended: 200 [hit] one en appended
prepended: 200 [miss] half
prepended: 200 [miss; last time: cut short] half
zlib.output_compression: miss miss miss hit hit hit
ini_set(): miss miss miss hit hit hit
ob_gzhandler: miss miss miss hit hit hit
ob_gzhandler before the call: miss miss miss hit hit hit
pool third: 200 [bypass; selectcache.pages was not 1 when PHP started, or is off for this pool] third1
pool third: 200 [bypass; selectcache.pages was not 1 when PHP started, or is off for this pool] third
pool one: 200 [miss] one1
pool one: 200 [miss] one
pool one: 200 [miss; by $_COOKIE['a']] one2
pool one: 200 [hit] one
pool two: 200 [miss; by $_SERVER['SHOP']] two1
pool two: 200 [miss; by $_SERVER['SHOP']] two
pool one: 200 [hit] one1
pool one: 200 [hit] one
settings of pool one: 200 [miss] 0.33333333333333
settings of pool two: 200 [miss] 0.333
settings of pool one: 200 [hit] 0.33333333333333
into the file cache: 200 [bypass; selectcache.pages was not 1 when PHP started, or is off for this pool] 1
compiled again: 200 [miss] 1
compiled again: 200 [miss; by $_COOKIE['a']] 2
compiled again: 200 [hit] 1
from the file cache: 200 [miss] 1
from the file cache: 200 [miss; by $_COOKIE['a']] 2
from the file cache: 200 [hit] 1
