--TEST--
selectcache doctor passes a sound set-up, and for each fault says what to change and exits with 1
--SKIPIF--
<?php getenv('SELECTCACHE_MEMCACHED') && exit('skip it starts both kinds of server itself') ?>
--FILE--
<?php
require __DIR__ . '/command.inc';

use Harness\{CacheServer, Clocks, Programs, Scratch, Wait};
use Tests\Fixture;

use function Tests\{command, inWorker, metrics};

$schema = Fixture::schema('CREATE VIEW stock AS SELECT qty FROM item;');
$examine = function (string $case, array $arguments = [], mixed ...$more) {
    [$status, $text] = command(['doctor', ...$arguments], ...$more);
    $usual = '/^(ok | *Give --dsn|Problems: |.*No follower|.*Run selectcache-follow|.*from a database on).*\n/m';
    echo "-- $case: $status\n", preg_replace($usual, '', $text);
};
$account = fn (string $user) => ['--dsn', $schema->dsn, "--user=$user"];
$password = ['SELECTCACHE_PASSWORD' => $schema->password];

echo command(['doctor', ...$account($schema->user)], [], $password)[1];
$examine('a wrong password', $account($schema->user));
$user = "few_$schema->name";
$schema->server->sql("CREATE USER $user IDENTIFIED BY '$schema->password'");
$schema->server->sql("GRANT SELECT, INSERT, UPDATE, DELETE ON $schema->name.* TO $user");
$examine('too few grants', $account($user), environment: $password);
$examine('a password in argv', ['--dsn', "$schema->dsn;password=x"]);
$examine('an unknown option', ['--dns']);
$examine('a user alone', ['--user', 'help']);

$examine('no extension', php: ['-n']);
$examine('no servers', ini: ['selectcache.servers' => '']);
$examine('a mistyped name', ini: ['selectcache.tll' => '5', 'display_errors' => 0]);
$stock = CacheServer::start(program: Programs::installed('memcached'));
$servers = Fixture::$servers[0]->address . ",$stock->address";
$examine('stock memcached', ini: ['selectcache.servers' => $servers, 'selectcache.namespace' => 'other']);
$stock->stop();
$examine('a server is down', ini: ['selectcache.servers' => $servers, 'selectcache.namespace' => 'other']);

$php = Scratch::folder();
$servers = ini_get('selectcache.servers');
$files = [
    'cli/php.ini' => '',
    'cgi/php.ini' => ';extension=selectcache',
    'apache2/php.ini' => "extension=selectcache\nselectcache.namespace=shop\nselectcache.mysqlnd=all",
    'fpm/php.ini' => "extension=selectcache\nselectcache.namespace=shop # on (all)\nselectcache.secret=YQ==\n"
        . "selectcache.servers=\"$servers\" # cache",
    'fpm/pool.d/good.conf' => "[good]\nphp_admin_value[selectcache.mysqlnd] = marked",
    'fpm/pool.d/odd.conf' => "[odd]\nphp_value[selectcache.namespace] = site\nphp_value[selectcache.tll] = 5\n"
        . 'php_admin_value[selectcache.mysqlnd] = off',
];
foreach ($files as $file => $text) {
    @mkdir(dirname("$php/$file"));
    file_put_contents("$php/$file", $text);
}
$settings = ['selectcache.mysqlnd' => 'all', 'selectcache.namespace' => 'shop'];
$examine('other SAPIs', php: ['-c', "$php/cli/php.ini", ...Programs::phpArguments($settings)]);

$paused = ['selectcache.namespace' => 'paused', 'display_errors' => 0];
echo command(['pause'], $paused + ['selectcache.ttl' => '5m'])[1];
(new Clocks(Fixture::$servers[1], 'paused'))->lower('paused');
$examine('a pause hides no fault', ini: $paused + ['selectcache.ttl' => '5m', 'selectcache.require_follower' => 1]);

$settings = ['selectcache.mysqlnd' => 'all', 'selectcache.invalidation' => 'tables'];
inWorker($schema->login(), '$db->query("SELECT qty FROM item");', $settings);
Wait::until(fn () => metrics()['misses'] > 0, 'the counts');
$examine('other hosts', ini: ['selectcache.mysqlnd' => 'off']);
?>
--EXPECTF--
ok       The settings are sound, and all hosts have a clock server in common.
ok       Clock server 127.0.0.1:%d answers, and keeps a log.
ok       Clock server 127.0.0.1:%d answers, and keeps a log.
warning  No follower is up to date, so writes from outside PHP show only after selectcache.ttl.
         Run selectcache-follow, unless PHP makes all writes.
ok       No other PHP was found to compare with.
ok       The account's grants will do for the 3 tables of test.
Problems: 0. Warnings: 1.
-- a wrong password: 1
PROBLEM  MySQL: Access denied for user %s
         Check --dsn, --user and SELECTCACHE_PASSWORD.
-- too few grants: 1
PROBLEM  The account needs the TRIGGER grant on test.* to see the triggers of item.
         Run: GRANT SELECT, SHOW VIEW, TRIGGER ON `test`.* TO the account.
-- a password in argv: 2
selectcache: other users can see arguments, so put the password in SELECTCACHE_PASSWORD; %s
-- an unknown option: 2
selectcache: unexpected argument '--dns'; selectcache --help lists the commands
-- a user alone: 2
selectcache: --user needs --dsn; selectcache --help lists the commands
-- no extension: 1
selectcache: this PHP lacks the extension, so what its scripts write invalidates nothing: add %s
-- no servers: 1
PROBLEM  selectcache.servers is empty
         Correct it in %s.
-- a mistyped name: 1
PROBLEM  Nothing is cached: selectcache.tll is invalid: there is no such setting
         Correct that on every host.
-- stock memcached: 0
warning  Clock server 127.0.0.1:%d keeps no log, so a write invalidates whole tables.
         Run selectcached 1.1.0 or later there.
-- a server is down: 1
selectcache: cache server 127.0.0.1:%d is unavailable: Connection refused
PROBLEM  Clock server 127.0.0.1:%d does not answer.
         Check that it runs, and its address and login.
-- other SAPIs: 1
PROBLEM  %s/apache2 has no selectcache.servers, so its writes invalidate nothing.
         Set it there too.
PROBLEM  %s/cgi lacks the extension, so its writes invalidate nothing.
         Enable it there.
PROBLEM  %s/fpm/pool.d/odd.conf sets selectcache.tll, which is no setting.
         Correct the name.
warning  %s/fpm/pool.d/odd.conf has another selectcache.namespace: site
         Make it the same, if it serves this site.
PROBLEM  selectcache.mysqlnd is off for %s/fpm/pool.d/odd.conf, so its writes through PDO and mysqli invalidate nothing.
         Set it to marked or all, as it is elsewhere.
Paused the namespace paused.
selectcache: that may not have reached every host, since selectcache.ttl is invalid: %s
-- a pause hides no fault: 1
PROBLEM  Nothing is cached: selectcache.ttl is invalid: %s
         Correct that on every host.
warning  The cache is paused, but only on 127.0.0.1:%d, so a fault of that server ends the pause.
         Run selectcache pause again, or selectcache resume.
PROBLEM  Nothing is cached: selectcache.require_follower is on and no follower is up to date.
         Check that selectcache-follow runs, with these clock servers and this namespace.
-- other hosts: 1
PROBLEM  selectcache.mysqlnd is off for cli on %s, so its writes through PDO and mysqli invalidate nothing.
         Set it to marked or all, as it is elsewhere.
warning  cli on %s differs in its invalidation: tables, against rows here.
         That costs hits while it lasts; make them the same.
