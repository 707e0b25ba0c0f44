--TEST--
Unmodified WordPress gives the same pages with far fewer SELECTs, and shows logins, comments and edits at once
--EXTENSIONS--
mysqli
--SKIPIF--
<?php

require __DIR__ . '/../../harness/autoload.php';

echo Harness\WordPress::isInstalled() && Harness\Programs::fpm() !== null ? '' : 'skip WordPress is not installed';
?>
--INI--
selectcache.ttl=3600
--FILE--
<?php

require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, Schema, Time, WordPress};

Time::control();
CacheServer::cluster(2);
$schema = Schema::create();
$blog = WordPress::install($schema, posts: 45);
$plain = $blog->serve(cached: false);
$cached = $blog->serve(cached: true);
$page = fn (string $path, array $headers = []) => WordPress::visit($cached, $path, null, $headers)->body;
$check = function (string $what, bool $holds) {
    echo $what, ': ', $holds ? 'yes' : 'NO', "\n";
};

// On their first views, pages write options of their own. Some are transients, which end by the time of day.
$page('/');
$cold = array_map($page, WordPress::PAGES);
$schema->database()->execute("UPDATE wp_options SET option_value = '4000000000'
    WHERE option_name LIKE '%transient\_timeout\_%'");
Time::passRepeats();
foreach (WordPress::PAGES as $name => $path) {
    $before = $schema->server->countDuring(function () use ($plain, $path, &$direct) {
        $direct = WordPress::visit($plain, $path)->body;
    });
    $views = [$cold[$name], $page($path)];
    $view = function () use ($page, $path, &$views) {
        $views[] = $page($path);
    };
    $most = max(array_map(fn () => $schema->server->countDuring($view), [1, 2, 3]));
    $same = str_contains($direct, 'wp-block-post-title"') && array_unique($views) === [$direct];
    echo $name, ': ', $same ? 'same' : 'DIFFERENT', ', ';
    echo $most <= 0.15 * $before ? '85% fewer' : "$most of $before", "\n";
}

$post = WordPress::PAGES['post'];
$page($post);
WordPress::visit($cached, '/wp-comments-post.php', [
    'comment_post_ID' => 40, 'author' => 'Visitor', 'email' => 'visitor@blog.invalid', 'comment' => 'Lovely mitres',
]);
$check('a comment shows', str_contains($page($post), 'Lovely mitres'));

$login = WordPress::visit($cached, '/wp-login.php', ['log' => 'admin', 'pwd' => $blog->password]);
preg_match_all('/^Set-Cookie: ([^;]+)/mi', implode("\n", $login->headerLines), $cookies);
$session = ['Cookie: ' . implode('; ', $cookies[1])];
$check('the login holds', str_contains($page($post, $session), 'Logged in as admin'));

$check('nothing is found yet', !str_contains($page('/?s=bubinga'), 'wp-block-post-title"'));
preg_match('/name="_inline_edit" value="(\w+)"/', $page('/wp-admin/edit.php', $session), $nonce);
$page($post);
WordPress::visit($cached, '/wp-admin/admin-ajax.php', [
    'action' => 'inline-save', '_inline_edit' => $nonce[1], 'post_ID' => 40, 'post_type' => 'post',
    'post_title' => 'A bubinga box', '_status' => 'publish', 'comment_status' => 'open',
    'screen' => 'edit-post', 'post_view' => 'list',
], $session);
$check('an edit shows', str_contains($page($post), 'A bubinga box'));
$check('and is found', str_contains($page('/?s=bubinga'), 'A bubinga box'));

preg_match('/action=logout[^"\']*_wpnonce=(\w+)/', $page($post, $session), $nonce);
$page("/wp-login.php?action=logout&_wpnonce=$nonce[1]", $session);
$check('the old cookie is dead', !str_contains($page($post, $session), 'Logged in as admin'));

$same = fn (string $path) => $page($path) === WordPress::visit($plain, $path)->body;
$check('all pages are still the same', array_filter(WordPress::PAGES, $same) === WordPress::PAGES);
?>
--EXPECT--
home: same, 85% fewer
second page: same, 85% fewer
post: same, 85% fewer
category: same, 85% fewer
tag: same, 85% fewer
month: same, 85% fewer
search: same, 85% fewer
search, second page: same, 85% fewer
a comment shows: yes
the login holds: yes
nothing is found yet: yes
an edit shows: yes
and is found: yes
the old cookie is dead: yes
all pages are still the same: yes
