--TEST--
The WordPress drop-in gives each visitor the response that WordPress would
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

use Harness\{Response, Time, WordPress};
use Tests\CachedBlog;

use function Tests\{isHit, show};

$blog = new CachedBlog(<<<'PHP'
    'plain' => fn () => print 'plain',
    'private' => fn () => ($_SERVER['HTTP_X_REAL_IP'] ?? '') === '10.0.0.1' ? print 'secret' : wp_die('', 403),
    'mobile' => fn () => print wp_is_mobile() ? 'small' : 'wide',
    'browser' => fn () => print implode(' ', array_filter(
        ['is_chrome', 'is_edge', 'is_gecko', 'is_IE', 'is_iphone', 'is_lynx', 'is_safari'],
        fn ($flag) => $GLOBALS[$flag],
    )),
    'json' => fn () => print wp_is_json_request() ? 'JSON' : 'HTML',
    'language' => fn () => print $_SERVER['HTTP_ACCEPT_LANGUAGE'],
    'country' => fn () => print $_SERVER['HTTP_CF_IPCOUNTRY'] === 'DE' ? '$119' : '$100',
    'tracked' => fn () => print $_COOKIE['_fbp'],
    'secure' => fn () => is_ssl() ? print 'secure' : [wp_redirect('https://blog.invalid/?it=secure', 301), exit],
    'varies' => fn () => [header('Vary: Accept-Encoding'), print 'varies'],
    'brief' => fn () => [header('Cache-Control: max-age=20'), print 'brief'],
    'streams' => fn () => [print 'a start', wp_ob_end_flush_all(), flush(), print ' and an end'],
    'exits' => fn () => exit('half'),
    'sets-a-cookie' => fn () => setcookie('seen', '1'),
    'calls-nocache_headers' => fn () => nocache_headers(),
    'is-not-for-proxies' => fn () => header('Cache-Control: s-maxage=0'),
    'has-expired' => fn () => header('Expires: 0'),
    'has-a-nonce' => fn () => header("Content-Security-Policy: script-src 'nonce-" . uniqid() . "'"),
    'defines-DONOTCACHEPAGE' => fn () => define('DONOTCACHEPAGE', true),
    'knows-a-user' => fn () => wp_set_current_user(1),
    'has-another-browser' => fn () => $GLOBALS['is_gecko'] = true,
    PHP, configuration: <<<'PHP'
    isset($_GET['shared']) && header("Access-Control-Allow-Origin: {$_SERVER['HTTP_ORIGIN']}");
    PHP, plugin: <<<'PHP'
    if (($_SERVER['HTTP_X_FORWARDED_PROTO'] ?? '') === 'https') {
        $_SERVER['HTTPS'] = 'on';
    }
    PHP);
$plain = $blog->files->serve(cached: false);
$comparable = fn (Response $response) => [
    $response->status,
    array_values(preg_grep('/^(Date|Age|X-SelectCache):/i', $response->headerLines, PREG_GREP_INVERT)),
    $response->body,
];

echo "Real pages\n";
foreach (['/', '/?p=1', '/?s=caf%C3%A9', '/?feed=rss2', '/index.php'] as $path) {
    $hit = $blog->warm($path);
    show($path, $hit->status, $comparable($hit) === $comparable(WordPress::visit($plain, $path)));
}
show('not found', $blog->warm('/?p=900')->status);
$blog->run("wp_insert_post(['import_id' => 900, 'post_title' => 'Late', 'post_status' => 'publish'])");
show('and then published', $blog->get('/?p=900')->status);
$feed = $blog->get('/?feed=rss2', 'If-None-Match: ' . $blog->warm('/?feed=rss2')->header('ETag'));
show('a feed with its own ETag', $feed->status, isHit($feed));

$blog->warm('/?p=1');
$context = stream_context_create(['http' => ['method' => 'HEAD', 'header' => 'Host: ' . WordPress::HOST]]);
show('HEAD', get_headers("{$blog->web->url}/?p=1", true, $context)['X-SelectCache']);
show('a click id', isHit($blog->get('/?p=1&fbclid=abc')));
show("scripts' cookies", isHit($blog->get('/?p=1', 'Cookie: _ga=1; consent=yes; sbjs_session=2')));
show('another browser', isHit($blog->get('/?p=1', 'User-Agent: Mobile Safari')));
show('another Accept', isHit($blog->get('/?p=1', 'Accept: text/html,image/avif')));
$form = ['comment_post_ID' => 1, 'author' => 'Ada', 'email' => 'ada@blog.invalid', 'comment' => 'Lovely mitres'];
$cookies = fn (Response $response) => 'Cookie: '
    . implode('; ', preg_filter('/^Set-Cookie: ([^;]*).*/', '$1', $response->headerLines));
$form['wp-comment-cookies-consent'] = 'yes';
$commenter = $cookies(WordPress::visit($blog->web, '/wp-comments-post.php', $form));
show('a comment shows', str_contains($blog->get('/?p=1')->body, 'Lovely mitres'));
$author = $cookies(WordPress::visit($blog->web, '/wp-login.php', ['log' => 'admin', 'pwd' => $blog->files->password]));
foreach (['a commenter' => [$commenter, 'ada@blog.invalid'], 'an author' => [$author, 'wpadminbar']] as $who => $own) {
    $responses = [$blog->get('/?p=1', $own[0]), $blog->warm('/?p=1'), $blog->get('/?p=1', $own[0])];
    show("$who, anyone, $who", array_map(fn (Response $one) => str_contains($one->body, $own[1]), $responses));
}
$blog->run("wp_update_post(['ID' => 1, 'post_title' => 'A bubinga box'])");
show('an edit shows', str_contains($blog->get('/?p=1')->body, 'A bubinga box'));

echo "\nThe first visitor, another, and the first again\n";
$visitors = [
    'private' => ['X-Real-IP: 10.0.0.1', 'X-Real-IP: 10.0.0.2'],
    'mobile' => ['User-Agent: Chrome/1 Mobile', 'User-Agent: Chrome/1'],
    'json' => ['Accept: text/html', 'Accept: application/activity+json'],
    'language' => ['Accept-Language: de', 'Accept-Language: fr'],
    'country' => ['CF-IPCountry: US', 'CF-IPCountry: DE'],
    'tracked' => ['Cookie: _fbp=1', 'Cookie: _fbp=2'],
    'secure' => ['X-Forwarded-Proto: http', 'X-Forwarded-Proto: https'],
];
foreach ($visitors as $page => [$first, $other]) {
    $blog->warm("/?it=$page", $first);
    $shown = fn (Response $response) => $response->status === 200 ? $response->body : $response->status;
    show($page, $shown($blog->get("/?it=$page", $other)), $blog->see("/?it=$page", $first));
}

echo "\nBrowsers\n";
$agents = ['Chrome/1 Safari', 'Chrome/2 Safari', 'Chrome/2 Edg/2', 'Safari', 'Mobile Safari', 'Gecko', 'Trident Win'];
foreach ([...$agents, 'Lynx', 'curl/7', 'Wget/1'] as $agent) {
    show($agent, $blog->see('/?it=browser', "User-Agent: $agent"));
}
show('another phone', $blog->see('/?it=mobile', 'User-Agent: Mobile Safari'));

echo "\nHeaders\n";
$blog->warm('/?it=plain&shared', 'Origin: https://a.invalid');
show('CORS', $blog->get('/?it=plain&shared', 'Origin: https://b.invalid')->header('Access-Control-Allow-Origin'));
show('Vary', $blog->warm('/?it=varies')->header('Vary'));
show('a page that streams', $blog->warm('/?it=streams')->body);
$blog->warm('/?it=brief');
Time::advance(10);
show('Age', $blog->get('/?it=brief')->header('Age') >= 10);
Time::advance(11);
show('past max-age', $blog->see('/?it=brief'));

echo "\nHits in two visits\n";
$neverStored = ['exits', 'sets-a-cookie', 'calls-nocache_headers', 'is-not-for-proxies', 'has-expired', 'has-a-nonce'];
foreach ([...$neverStored, 'defines-DONOTCACHEPAGE', 'knows-a-user', 'has-another-browser'] as $what) {
    show("a page that $what", isHit($blog->get("/?it=$what")) + isHit($blog->get("/?it=$what")));
}
$blog->warm('/?it=plain');
show('a password', isHit($blog->get('/?it=plain', 'Authorization: Basic ' . base64_encode('a:b'))));

echo "\nIt says why\n";
show('a refusal', $blog->get('/?it=defines-DONOTCACHEPAGE')->header('X-SelectCache'));
show('no extension', WordPress::visit($plain, '/?it=plain')->header('X-SelectCache'));
file_put_contents($blog->files->content() . '/object-cache.php', '<?php');
show('an object cache', $blog->get('/?it=plain')->header('X-SelectCache'));
?>
--EXPECT--
Real pages
/: 200 true
/?p=1: 200 true
/?s=caf%C3%A9: 200 true
/?feed=rss2: 200 true
/index.php: 301 true
not found: 404
and then published: 200
a feed with its own ETag: 304 true
HEAD: "hit"
a click id: true
scripts' cookies: true
another browser: true
another Accept: true
a comment shows: true
a commenter, anyone, a commenter: [true,false,true]
an author, anyone, an author: [true,false,true]
an edit shows: true

The first visitor, another, and the first again
private: 403 "hit: secret"
mobile: "wide" "hit: small"
json: "JSON" "hit: HTML"
language: "fr" "hit: de"
country: "$119" "hit: $100"
tracked: "2" "hit: 1"
secure: "secure" "hit: "

Browsers
Chrome/1 Safari: "rendered: is_chrome"
Chrome/2 Safari: "hit: is_chrome"
Chrome/2 Edg/2: "rendered: is_edge"
Safari: "rendered: is_safari"
Mobile Safari: "rendered: is_iphone is_safari"
Gecko: "rendered: is_gecko"
Trident Win: "rendered: is_IE"
Lynx: "rendered: is_lynx"
curl/7: "rendered: "
Wget/1: "hit: "
another phone: "hit: small"

Headers
CORS: "https://b.invalid"
Vary: "Accept-Encoding"
a page that streams: "a start and an end"
Age: true
past max-age: "rendered: brief"

Hits in two visits
a page that exits: 0
a page that sets-a-cookie: 0
a page that calls-nocache_headers: 0
a page that is-not-for-proxies: 0
a page that has-expired: 0
a page that has-a-nonce: 0
a page that defines-DONOTCACHEPAGE: 0
a page that knows-a-user: 0
a page that has-another-browser: 0
a password: false

It says why
a refusal: "miss; no page is stored for this address; not stored: it was cancelled: DONOTCACHEPAGE is defined"
no extension: "bypass; this file needs the extension selectcache, 2.0 or later"
an object cache: "bypass; what pages read from object-cache.php cannot be seen"
