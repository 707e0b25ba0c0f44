--TEST--
The WordPress drop-in serves whole pages to anonymous visitors alone, and needs no purging
--EXTENSIONS--
mysqli
--SKIPIF--
<?php

require __DIR__ . '/../../harness/autoload.php';

echo Harness\WordPress::isInstalled() && Harness\Programs::fpm() !== null ? '' : 'skip WordPress is not installed';
?>
--FILE--
<?php

require __DIR__ . '/../ext/fixture.inc';

use Harness\{CacheServer, Response, Schema, Scratch, Time, WordPress};

use function Tests\{expect, show};

Time::control();
CacheServer::cluster(2);
$schema = Schema::create();
$blog = WordPress::install($schema, posts: 45);
$blog->addPageCache();
$plain = $blog->serve(cached: false);
$cached = $blog->serve(cached: true);
$get = fn (string $path, array $headers = []) => WordPress::visit($cached, $path, null, $headers);
$outcome = fn (Response $response) => $response->header('X-SelectCache');
$comparable = fn (Response $response) => [
    $response->status,
    array_values(preg_grep('/^(Date|X-SelectCache):/i', $response->headerLines, PREG_GREP_INVERT)),
    $response->body,
];
// On their first views, pages write options of their own. Some are transients, which end by the time of day.
$warm = function (string $path) use ($get, $outcome, $schema): Response {
    $get($path);
    $schema->database()->execute("UPDATE wp_options SET option_value = '4000000000'
        WHERE option_name LIKE '%transient\_timeout\_%'");
    Time::passRepeats();
    $get($path);
    $connections = $schema->server->connectionsDuring(function () use ($get, $path, &$response) {
        $response = $get($path);
    });
    expect(['hit', 0], [$outcome($response), $connections], $path);

    return $response;
};

$post = WordPress::PAGES['post'];
$get('/');
foreach (['/', $post, '/?feed=rss2', '/index.php'] as $path) {
    $hit = $warm($path);
    show($path, $hit->status, $comparable($hit) === $comparable(WordPress::visit($plain, $path)));
}

$cookies = ['wordpress_logged_in_1=a', 'comment_author_1=a', 'wp-postpass_1=a', 'cart=1', '_ga=1; cart=1', '_gate=1'];
show('cookies', array_map(fn ($cookie) => $outcome($get($post, ["Cookie: $cookie"])), $cookies));
show('a password', $outcome($get($post, ['Authorization: Basic ' . base64_encode('a:b')])));
show('JSON', $outcome($get($post, ['Accept: application/activity+json'])));
show('a form', $outcome(WordPress::visit($cached, $post, ['a' => 'b'])));
show('the login page', $outcome($get('/wp-login.php')));
$warm($post);
expect('hit', $outcome($get($post, ['Cookie: _ga=1; _ga_X1=1'])), 'with the cookies of analytics');

WordPress::visit($cached, '/wp-comments-post.php', [
    'comment_post_ID' => 40, 'author' => 'Visitor', 'email' => 'visitor@blog.invalid', 'comment' => 'Lovely mitres',
]);
show('a comment shows', str_contains($get($post)->body, 'Lovely mitres'));
$warm($post);
$schema->database()->execute("UPDATE wp_posts SET post_title = 'A bubinga box' WHERE ID = 40");
show('an edit shows', str_contains($get($post)->body, 'A bubinga box'));

$folder = Scratch::folder();
file_put_contents("$folder/db.php", <<<'PHP'
    <?php
    add_action('init', function () {
        match ($_GET['it'] ?? null) {
            'sets-a-cookie' => setcookie('seen', '1'),
            'is-not-to-be-cached' => nocache_headers(),
            'streams' => [print 'A start', wp_ob_end_flush_all()],
            'knows-a-user' => wp_set_current_user(1),
            'is-plain' => null,
        };
        exit(' and an end');
    });
    PHP);
$blog->addDropIn("$folder/db.php");
$warm('/?it=is-plain');
foreach (['sets-a-cookie', 'is-not-to-be-cached', 'streams', 'knows-a-user'] as $what) {
    show("a page that $what", array_map(fn () => $outcome($get("/?it=$what")), [1, 2, 3]));
}
file_put_contents("$folder/object-cache.php", '<?php');
$blog->addDropIn("$folder/object-cache.php");
show('beside an object cache', $outcome($get('/')));
?>
--EXPECT--
/: 200 true
/?p=40: 200 true
/?feed=rss2: 200 true
/index.php: 301 true
cookies: ["bypass","bypass","bypass","bypass","bypass","bypass"]
a password: "bypass"
JSON: "bypass"
a form: null
the login page: null
a comment shows: true
an edit shows: true
a page that sets-a-cookie: ["miss","miss","miss"]
a page that is-not-to-be-cached: ["miss","miss","miss"]
a page that streams: ["miss","miss","miss"]
a page that knows-a-user: ["miss","miss","miss"]
beside an object cache: "off, because it cannot see what pages read from object-cache.php"
