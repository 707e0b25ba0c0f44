--TEST--
The WordPress drop-in gives pages to the cache servers only under a password or the site's own salts
--SKIPIF--
<?php

require __DIR__ . '/../../harness/autoload.php';

echo Harness\Programs::fpm() !== null ? '' : 'skip PHP-FPM is not installed';
?>
--FILE--
<?php

require __DIR__ . '/../ext/fixture.inc';

use Harness\{CacheServer, Wait, WebServer};

use function Tests\show;

CacheServer::cluster(1);
// All that the drop-in needs of WordPress.
$start = function (int $pages) {
    $web = WebServer::start(ini: ['selectcache.shared_size' => 0, 'selectcache.pages' => $pages]);
    $web->script('index.php', <<<'PHP'
        const WP_USE_THEMES = true, WP_DEBUG = false, ABSPATH = __DIR__, WP_CONTENT_DIR = __DIR__;
        const DB_HOST = 'localhost', DB_NAME = 'blog', DB_USER = 'blog', DISABLE_WP_CRON = true;
        array_map(define(...), array_keys($_GET), $_GET);
        [$wp_version, $wp_filter] = ['6.1', ['alloptions' => (object) ['callbacks' => []]]];
        function add_filter() {}
        function has_filter($name) { return !str_starts_with($name, 'pre_'); }
        function did_action() { return 1; }
        function wp_is_json_request() { return false; }
        function wp_using_ext_object_cache() { return false; }
        PHP . 'require ' . var_export(__DIR__ . '/../../wordpress/advanced-cache.php', true) . ';');

    return $web;
};
show('as installed', $start(0)->get('/')->header('X-SelectCache'));

$web = $start(1);
$sites = [
    'a password' => 'DB_PASSWORD=a',
    'salts' => 'DB_PASSWORD=&AUTH_KEY=a&AUTH_SALT=b',
    'the sample salts' => 'DB_PASSWORD=&AUTH_KEY=a&AUTH_SALT=a',
    'neither' => 'DB_PASSWORD=',
];
foreach ($sites as $name => $constants) {
    $visit = fn () => strtok($web->get("/?$constants", ['Host: blog.test'])->header('X-SelectCache'), ';');
    $inFirstWorker = [$visit(), $visit()];
    [$worker] = $web->fpm->workerPids();
    posix_kill($worker, SIGQUIT);
    Wait::until(fn () => array_diff($web->fpm->workerPids(), [$worker]), 'a new worker');
    show($name, ...$inFirstWorker, ...[$visit()]);
}
?>
--EXPECT--
as installed: "bypass; set selectcache.pages = 1 in php.ini"
a password: "miss" "hit" "hit"
salts: "miss" "hit" "hit"
the sample salts: "miss" "hit" "miss"
neither: "miss" "hit" "miss"
