--TEST--
Under the WordPress drop-in a network's page depends on the options of each blog that it asked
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

use Tests\CachedBlog;

$blog = new CachedBlog(<<<'PHP'
    'both' => fn () => print json_encode([
        get_option('colour'),
        get_site_option('colour'),
        get_blog_option(2, 'colour'),
        [switch_to_blog(2), get_transient('rate'), restore_current_blog()][1],
    ]),
    PHP, configuration: <<<'PHP'
    if (is_file(__DIR__ . '/content/network')) {
        array_map(define(...), ['MULTISITE', 'SUBDOMAIN_INSTALL', 'DOMAIN_CURRENT_SITE', 'PATH_CURRENT_SITE'], [
            true, true, 'blog.invalid', '/',
        ]);
    }
    PHP);
$blog->run(<<<'PHP'
    global $wpdb;
    require ABSPATH . 'wp-admin/includes/upgrade.php';
    foreach ($wpdb->tables('ms_global') as $name => $table) {
        $wpdb->$name = $table;
    }
    install_network();
    populate_network(1, 'blog.invalid', 'admin@blog.invalid', 'Network');
    touch(WP_CONTENT_DIR . '/network')
    PHP);
$blog->run("wp_insert_site(['domain' => 'second.blog.invalid', 'user_id' => 1])");
$blog->get('/');

$writes = [
    "update_option('colour', 'red')",
    "update_site_option('colour', 'blue')",
    "update_blog_option(2, 'colour', 'teal')",
    "update_blog_option(2, 'colour', 'pink')",
    "switch_to_blog(2); set_transient('rate', 1, 3600)",
    "set_transient('rate', 2, 3600)",
    "update_blog_option(2, 'other', 1)",
];
foreach ($writes as $code) {
    $blog->warm('/?it=both');
    $blog->run($code);
    echo "$code, ", $blog->see('/?it=both'), "\n";
}
?>
--EXPECT--
update_option('colour', 'red'), rendered: ["red",false,false,false]
update_site_option('colour', 'blue'), rendered: ["red","blue",false,false]
update_blog_option(2, 'colour', 'teal'), rendered: ["red","blue","teal",false]
update_blog_option(2, 'colour', 'pink'), rendered: ["red","blue","pink",false]
switch_to_blog(2); set_transient('rate', 1, 3600), rendered: ["red","blue","pink","1"]
set_transient('rate', 2, 3600), hit: ["red","blue","pink","1"]
update_blog_option(2, 'other', 1), hit: ["red","blue","pink","1"]
