--TEST--
What a property's hook reads is noted, also if its class was preloaded
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
if (PHP_VERSION_ID < 80400) {
    exit('skip property hooks came with PHP 8.4');
}
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Harness\Scratch;
use Tests\Pages\Site;

$preload = Scratch::file('preload.php', <<<'PHP'
    <?php class Request {
        public $byName { get => $_COOKIE['a']; }
        public $copied { get { $copy = $_COOKIE; return $copy['a']; } }
        public $global { get => current([$GLOBALS])['_COOKIE']['a']; }
    }
    PHP);
$user = posix_getpwuid(posix_geteuid())['name'];
$site = Site::start(['opcache.preload' => $preload, 'opcache.preload_user' => $user]);
foreach (['byName', 'copied', 'global'] as $property) {
    $path = $site->page("echo (new Request())->$property;");
    echo "$property:";
    foreach ([1, 2, 1] as $value) {
        $response = $site->get($path, ['Cookie' => "a=$value"]);
        echo " $response->body", Site::isHit($response) ? ' hit' : '';
    }
    echo "\n";
}
?>
--EXPECT--
byName: 1 2 1 hit
copied: 1 2 1 hit
global: 1 2 1
