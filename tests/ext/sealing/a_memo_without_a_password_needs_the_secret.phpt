--TEST--
A memoized value reaches the cache servers only under a password or selectcache.secret
--FILE--
<?php
require __DIR__ . '/servers.inc';

use Harness\{CacheServer, PhpProcess};
use Tests\Fixture;

use function Tests\{show, stored};

[$server] = CacheServer::cluster(1);
$login = Fixture::schema('CREATE USER nobody; GRANT SELECT ON test.* TO nobody')->login();
$visit = <<<'PHP'
    $db = $open === null ? null : new SelectCache\Database(...$open);
    $memo = fn (string $value) => SelectCache\memoize('key', fn () => $value, ...$more);
    $values = [$memo($worker), $memo('again')];
    (new SelectCache\Cache())->get('sent');

    return $values;
    PHP;
$cases = [
    'no login' => ['', null, []],
    'a login with no password' => ['', [$login[0], 'nobody'], []],
    'a named login with no password' => ['', null, ['login' => [$login[0], 'nobody', '']]],
    'a secret' => ['a secret', null, []],
    'a login' => ['', $login, []],
    'a named login' => ['', null, ['login' => $login]],
];
foreach ($cases as $name => [$secret, $open, $more]) {
    $before = count(stored($server));
    $variables = ['open' => $open, 'more' => $more];
    $in = fn (string $worker)
        => PhpProcess::start(['selectcache.secret' => $secret])->run($visit, $variables + ['worker' => $worker]);
    show($name, $in('first'), $in('second'), count(stored($server)) - $before);
}
?>
--EXPECT--
no login: ["first","first"] ["second","second"] 0
a login with no password: ["first","first"] ["second","second"] 0
a named login with no password: ["first","first"] ["second","second"] 0
a secret: ["first","first"] ["first","first"] 1
a login: ["first","first"] ["first","first"] 1
a named login: ["first","first"] ["second","second"] 2
