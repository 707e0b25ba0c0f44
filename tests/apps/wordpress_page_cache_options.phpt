--TEST--
A WordPress page depends on the options, transients and user meta that it asked for, and on no others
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

use Harness\{Time, WordPress};
use Tests\CachedBlog;

use function Tests\{isHit, show};

$blog = new CachedBlog(<<<'PHP'
    'option' => fn () => print get_option($_GET['name'], 'none') . get_option($_GET['name'], 'none'),
    'transient' => fn () => print get_transient('rate') ?: 'none',
    'site-transient' => fn () => print get_site_transient('rate') ?: 'none',
    'author' => fn () => print implode(get_user_meta(1, 'motto')),
    'views' => fn () => print get_post_meta(1, 'views', true) ?: 'none',
    'tidies' => fn () => [print 'sent', add_action('shutdown', fn () => get_post(1))],
    'checks-jobs' => fn () => [print 'sent', add_action('shutdown', [new class {
        public function remove_or_retry_failed_processors()
        {
            get_post(1);
        }
    }, 'remove_or_retry_failed_processors'])],
    'prints-late' => fn () => [print 'sent', add_action('shutdown', fn () => print get_post_meta(1, 'notice', true))],
    'profile' => fn () => print implode(get_user_meta(1)['motto'] ?? []),
    'all' => fn () => print wp_load_alloptions()['colour'] ?? 'none',
    'direct' => fn () => print wp_cache_get('alloptions', 'options')['colour'],
    'several' => fn () => print wp_cache_get_multiple(['alloptions'], 'options')['alloptions']['colour'],
    'reloads' => fn () => [wp_cache_delete('alloptions', 'options'), print wp_load_alloptions()['colour']],
    'direct-meta' => fn () => [cache_users([1]), print implode(wp_cache_get(1, 'user_meta')['motto'])],
    'bulk-meta' => fn () => [cache_users([1]), print implode(update_meta_cache('user', [1])[1]['motto'])],
    'direct-timeout' => fn () => [get_transient('lease'), print wp_cache_get('_transient_timeout_lease', 'options')],
    'looks-inside' => fn () => print $GLOBALS['wp_object_cache']->cache['options']['alloptions']['colour'],
    'sums' => fn () => print $GLOBALS['wpdb']->get_var('SELECT SUM(menu_order > 5) FROM wp_posts'),
    'derived' => fn () => [
        add_filter('alloptions', fn ($all) => ['shade' => $all['colour']] + $all),
        print get_option('shade'),
    ],
    'beside-filter' => fn () => [add_filter('alloptions', fn ($all) => $all), print get_transient('lease')],
    'installing' => fn () => [wp_installing(true), print get_option('_transient_lease'), wp_installing(false)],
    'filtered' => fn () => [
        add_filter('pre_option__transient_rate', fn () => get_post(1)->post_title),
        print get_transient('rate'),
    ],
    'fills' => fn () => [get_transient('title') || set_transient('title', 'Oak', 3600), print get_transient('title')],
    'stamps' => fn () => [set_transient('stamp', uniqid()), set_site_transient('stamp', uniqid(), 60), print 'stamps'],
    'flash' => fn () => [print get_transient('flash') ?: 'none', delete_transient('flash')],
    'takes' => fn () => print delete_transient('notice') ? 'Saved' : 'none',
    'takes-site-wide' => fn () => print delete_site_transient('notice') ? 'Saved' : 'none',
    'flushes' => fn () => [print get_transient('tip') ?: 'none', wp_cache_flush(), delete_transient('tip')],
    'suspends' => fn () => [wp_suspend_cache_addition(true), print get_transient('step'), set_transient('step', 2)],
    'refills' => fn () => [print get_transient('old') ?: 'Oak', set_transient('old', 'Oak', 3600)],
    'refills-site-wide' => fn () => [print get_site_transient('old') ?: 'Oak', set_site_transient('old', 'Oak', 3600)],
    'counts' => fn () => [print $count = get_option('count') + 1, update_option('count', $count)],
    'overtaken' => fn () => [print get_option('colour'), isset($_GET['gate']) && touch($_GET['gate'] . '/reached')
        && (function () { while (!glob($_GET['gate'] . '/open')) { usleep(5000); } })()],
    'reads-late' => fn () => add_action('shutdown', fn () => register_shutdown_function(
        fn () => print get_option('colour'),
    )),
    'quits' => fn () => [print get_option('colour'), add_action('shutdown', fn () => exit)],
    'writes-bad-text' => fn () => [set_transient('text', "\xff"), update_post_meta(1, 'views', uniqid())],
    'unhooks' => fn () => [remove_all_filters('alloptions'), print get_option('colour')],
    'resets' => fn () => [wp_cache_init(), print get_option('colour')],
    'swaps' => fn () => [
        $old = $GLOBALS['wp_object_cache'],
        wp_cache_init(),
        get_option('blogname'),
        print get_option('colour'),
        $GLOBALS['wp_object_cache'] = $old,
    ],
    PHP);
$after = function (string $path, string $code) use ($blog) {
    $blog->warm($path);
    $blog->run($code);
    show($code, $blog->see($path));
};

echo "Options\n";
$blog->run("add_option('colour', 'red'); add_option('size', 'S', '', 'no')");
$after('/?it=option&name=colour', "update_option('colour', 'blue')");
$after('/?it=option&name=colour', "update_option('other', 1)");
$after('/?it=option&name=colour', "delete_option('colour')");
$after('/?it=option&name=colour', "add_option('colour', 'teal')");
$after('/?it=option&name=size', "update_option('size', 'M')");
$after('/?it=all', "update_option('colour', 'pink')");
$after('/?it=direct', "update_option('colour', 'lime')");
$after('/?it=several', "update_option('colour', 'plum')");
$after('/?it=reloads', "update_option('colour', 'sand')");
$after('/?it=unhooks', "update_option('colour', 'rust')");
$after('/?it=derived', "update_option('colour', 'grey')");

echo "\nMeta\n";
$after('/?it=author', "add_user_meta(1, 'motto', 'Measure')");
$after('/?it=author', "add_user_meta(1, 'motto', ' twice')");
$after('/?it=author', "update_user_meta(1, 'nickname', 'Ada')");
$after('/?it=author', "delete_user_meta(1, 'nickname')");
$after('/?it=profile', "delete_user_meta(1, 'motto', ' twice')");
$after('/?it=direct-meta', "update_user_meta(1, 'motto', 'Cut')");
$after('/?it=bulk-meta', "update_user_meta(1, 'motto', 'Cut once')");

$blog->run("add_post_meta(1, 'views', 7)");
$after('/?it=views', "delete_post_meta(1, 'views')");

echo "\nTransients\n";
$after('/?it=transient', "set_transient('rate', 1, 3600)");
$after('/?it=transient', "set_transient('rate', 1, 7200)");
$after('/?it=transient', "set_transient('rate', 2, 7200)");
$after('/?it=transient', "delete_transient('rate')");
$after('/?it=transient', "set_transient('rate', 3)");
$after('/?it=transient', "set_transient('rate', 4)");
$after('/?it=site-transient', "set_site_transient('rate', 5, 3600)");
$after('/?it=filtered', "wp_update_post(['ID' => 1, 'post_title' => 'New'])");
$blog->run("set_transient('lease', 1, 3600)");
$after('/?it=direct-timeout', "update_option('_transient_timeout_lease', 4000000000)");
$after('/?it=beside-filter', "set_transient('lease', 2, 3600)");
$after('/?it=installing', "set_transient('lease', 3, 3600)");
$blog->run("set_transient('flash', 'Saved')");
Time::passRepeats();
foreach (['fills', 'stamps', 'flash', 'counts'] as $page) {
    show("a page that $page", $blog->see("/?it=$page"), $blog->see("/?it=$page"));
}
$blog->run("set_transient('notice', 1, 3600); set_site_transient('notice', 1); set_transient('tip', 'Sand', 3600);
    set_transient('step', 1, 3600); set_transient('old', 'Elm', -1); set_site_transient('old', 'Elm', -1)");
foreach (['takes', 'takes-site-wide', 'flushes', 'suspends', 'refills', 'refills-site-wide'] as $page) {
    Time::passRepeats();
    show("a page that $page", $blog->see("/?it=$page"), $blog->see("/?it=$page"));
}
$after('/?it=takes', "set_transient('notice', 1)");

echo "\nA read that no other page makes\n";
$after('/?it=sums', "\$GLOBALS['wpdb']->query('UPDATE wp_posts SET menu_order = 1 WHERE ID = 3')");
$after('/?it=sums', "\$GLOBALS['wpdb']->query('UPDATE wp_posts SET menu_order = 9 WHERE ID = 3')");

echo "\nReads after the page is sent\n";
$after('/?it=tidies&page_id=2', "\$GLOBALS['wpdb']->query('UPDATE wp_posts SET menu_order = 0')");
$after('/?it=checks-jobs&page_id=2', "wp_update_post(['ID' => 1, 'post_title' => 'Newer'])");
$after('/?it=prints-late&page_id=2', "add_post_meta(1, 'notice', ' late')");
$after('/?it=prints-late&page_id=2', "delete_post_meta(1, 'notice')");

echo "\nWhere the drop-in cannot tell\n";
foreach (['reads-late', 'quits', 'writes-bad-text', 'resets', 'swaps', 'looks-inside'] as $page) {
    show("a page that $page", $blog->see("/?it=$page"), $blog->see("/?it=$page"));
}
$path = '/?it=overtaken&gate=' . $gate = Harness\Scratch::folder();
$request = stream_socket_client("tcp://127.0.0.1:{$blog->web->port}");
fwrite($request, "GET $path HTTP/1.0\r\nHost: " . WordPress::HOST . "\r\n\r\n");
Harness\Wait::until(fn () => glob("$gate/reached"), 'the render');
$blog->schema->database()->execute("UPDATE wp_options SET option_value = 'gold' WHERE option_name = 'colour'");
touch("$gate/open");
show('an option that changes during the render', substr(stream_get_contents($request), -4), $blog->see($path));

echo "\nThe home page is still a hit after\n";
$writes = [
    'an autoloaded transient' => "set_transient('version', 2)",
    'a cron job' => "wp_schedule_single_event(time() + 100, 'job')",
    "a customer's login" => "wp_create_user('ada', 'pw'); wp_signon(['user_login' => 'ada', 'user_password' => 'pw'])",
    'an order' => "wp_insert_post(['post_type' => 'shop_order', 'post_status' => 'private'])",
    "the deletion of another post's meta" => "add_post_meta(900, 'log', 1); delete_post_meta(900, 'log')",
    "an author's login" => "wp_set_auth_cookie(1)",
    'a new name for the blog' => "update_option('blogname', 'Shavings')",
];
foreach ($writes as $what => $code) {
    $blog->warm('/');
    $blog->run($code);
    show($what, isHit($blog->get('/')));
}
?>
--EXPECT--
Options
update_option('colour', 'blue'): "rendered: blueblue"
update_option('other', 1): "hit: blueblue"
delete_option('colour'): "rendered: nonenone"
add_option('colour', 'teal'): "rendered: tealteal"
update_option('size', 'M'): "rendered: MM"
update_option('colour', 'pink'): "rendered: pink"
update_option('colour', 'lime'): "rendered: lime"
update_option('colour', 'plum'): "rendered: plum"
update_option('colour', 'sand'): "rendered: sand"
update_option('colour', 'rust'): "rendered: rust"
update_option('colour', 'grey'): "rendered: grey"

Meta
add_user_meta(1, 'motto', 'Measure'): "rendered: Measure"
add_user_meta(1, 'motto', ' twice'): "rendered: Measure twice"
update_user_meta(1, 'nickname', 'Ada'): "hit: Measure twice"
delete_user_meta(1, 'nickname'): "hit: Measure twice"
delete_user_meta(1, 'motto', ' twice'): "rendered: Measure"
update_user_meta(1, 'motto', 'Cut'): "rendered: Cut"
update_user_meta(1, 'motto', 'Cut once'): "rendered: Cut once"
delete_post_meta(1, 'views'): "rendered: none"

Transients
set_transient('rate', 1, 3600): "rendered: 1"
set_transient('rate', 1, 7200): "hit: 1"
set_transient('rate', 2, 7200): "rendered: 2"
delete_transient('rate'): "rendered: none"
set_transient('rate', 3): "rendered: 3"
set_transient('rate', 4): "rendered: 4"
set_site_transient('rate', 5, 3600): "rendered: 5"
wp_update_post(['ID' => 1, 'post_title' => 'New']): "rendered: New"
update_option('_transient_timeout_lease', 4000000000): "rendered: 4000000000"
set_transient('lease', 2, 3600): "rendered: 2"
set_transient('lease', 3, 3600): "rendered: 3"
a page that fills: "rendered: Oak" "hit: Oak"
a page that stamps: "rendered: stamps" "hit: stamps"
a page that flash: "rendered: Saved" "rendered: none"
a page that counts: "rendered: 1" "rendered: 2"
a page that takes: "rendered: Saved" "rendered: none"
a page that takes-site-wide: "rendered: Saved" "rendered: none"
a page that flushes: "rendered: Sand" "rendered: none"
a page that suspends: "rendered: 1" "rendered: 2"
a page that refills: "rendered: Oak" "hit: Oak"
a page that refills-site-wide: "rendered: Oak" "hit: Oak"
set_transient('notice', 1): "rendered: Saved"

A read that no other page makes
$GLOBALS['wpdb']->query('UPDATE wp_posts SET menu_order = 1 WHERE ID = 3'): "hit: 0"
$GLOBALS['wpdb']->query('UPDATE wp_posts SET menu_order = 9 WHERE ID = 3'): "rendered: 1"

Reads after the page is sent
$GLOBALS['wpdb']->query('UPDATE wp_posts SET menu_order = 0'): "hit: sent"
wp_update_post(['ID' => 1, 'post_title' => 'Newer']): "hit: sent"
add_post_meta(1, 'notice', ' late'): "rendered: sent late"
delete_post_meta(1, 'notice'): "rendered: sent"

Where the drop-in cannot tell
a page that reads-late: "rendered: grey" "rendered: grey"
a page that quits: "rendered: grey" "rendered: grey"
a page that writes-bad-text: "rendered: " "rendered: "
a page that resets: "rendered: grey" "rendered: grey"
a page that swaps: "rendered: grey" "rendered: grey"
a page that looks-inside: "rendered: grey" "rendered: grey"
an option that changes during the render: "grey" "rendered: gold"

The home page is still a hit after
an autoloaded transient: true
a cron job: true
a customer's login: true
an order: true
the deletion of another post's meta: true
an author's login: true
a new name for the blog: false
