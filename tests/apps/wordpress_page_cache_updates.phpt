--TEST--
Under the WordPress drop-in a scheduled post comes on time, and an update of a plugin shows at once
--EXTENSIONS--
mysqli
--SKIPIF--
<?php

require __DIR__ . '/../../harness/autoload.php';

echo Harness\WordPress::isInstalled() && Harness\Programs::fpm() !== null ? '' : 'skip WordPress is not installed';
?>
--FILE--
<?php

require __DIR__ . '/wordpress_page_cache.inc';

use Harness\Time;
use Tests\CachedBlog;

use function Tests\show;

$blog = new CachedBlog(<<<'PHP'
    'latest' => fn () => print get_posts()[0]->post_title,
    'style' => fn () => print basename(glob(WP_PLUGIN_DIR . '/shop/*.css')[0]),
    PHP, configuration: 'const DISABLE_WP_CRON = false;');

$blog->run("wp_insert_post(['post_title' => 'Old', 'post_status' => 'publish'])");
$blog->warm('/?it=latest');
$date = gmdate('Y-m-d H:i:s', time() + 100);
$blog->run("wp_insert_post(['post_title' => 'New', 'post_status' => 'future', 'post_date' => '$date'])");
$blog->warm('/?it=latest');
Time::advance(60);
show('before its time', $blog->see('/?it=latest'));
Time::advance(40);
show('at its time WordPress runs, and can start cron', $blog->see('/?it=latest'));
$blog->run("wp_publish_post(get_posts(['post_status' => 'future'])[0])");
show('after cron', $blog->see('/?it=latest'));

$blog->run("\$GLOBALS['wpdb']->query(\"UPDATE wp_posts SET post_status = 'future' WHERE post_date < '2021-01-01'\")");
$blog->warm('/?it=latest');
Time::advance(100);
show('beside posts that missed their time long ago', $blog->see('/?it=latest'));

$plugins = $blog->files->content() . '/plugins';
mkdir("$plugins/shop", recursive: true);
touch("$plugins/shop/1.css");
array_map(fn (string $folder) => touch($folder, time() - 60), [$plugins, "$plugins/shop"]);
$blog->warm('/?it=style');
rename("$plugins/shop/1.css", "$plugins/shop/2.css");
touch("$plugins/shop", time() + 2);
show('during an update', $blog->see('/?it=style'), $blog->see('/?it=style'));
touch("$plugins/shop", time() - 10);
show('after it', $blog->see('/?it=style'), $blog->see('/?it=style'));
?>
--EXPECT--
before its time: "hit: Old"
at its time WordPress runs, and can start cron: "rendered: Old"
after cron: "rendered: New"
beside posts that missed their time long ago: "hit: New"
during an update: "rendered: 2.css" "rendered: 2.css"
after it: "rendered: 2.css" "hit: 2.css"
