--TEST--
selectcache doctor passes a sound set-up, and for each fault says what to change and exits with 1
--SKIPIF--
<?php getenv('SELECTCACHE_MEMCACHED') && exit('skip it starts both kinds of server itself') ?>
--FILE--
<?php
require __DIR__ . '/command.inc';

use Harness\{CacheServer, Clocks, Process, Programs, Scratch, Wait};
use Tests\Fixture;

use function Tests\{command, inWorker, metrics};

$schema = Fixture::schema('CREATE VIEW stock AS SELECT qty FROM item;');
$examine = function (string $case, array $arguments = [], mixed ...$more) {
    [$status, $text] = command(['doctor', ...$arguments], ...$more);
    $usual = '/^(ok |note +(Give|The one|Another|The page)| +Give --dsn| +Run the doctor|Problems: '
        . '|.*No follower|.*Run selectcache-follow|.*from a database on).*\n/m';
    echo "-- $case: $status\n", preg_replace($usual, '', $text);
};
$account = fn (string $user) => ['--dsn', $schema->dsn, "--user=$user"];
$password = ['SELECTCACHE_DB_PASSWORD' => $schema->password];

echo command(['doctor', ...$account($schema->user)], [], $password)[1];
$examine('a wrong password', $account($schema->user));
$user = "few_$schema->name";
$schema->server->sql("CREATE USER $user IDENTIFIED BY '$schema->password'");
$schema->server->sql("GRANT SELECT, INSERT, UPDATE, DELETE ON $schema->name.* TO $user");
$examine('too few grants', $account($user), environment: $password);

// A view of another schema's table, whose name has a wildcard, and a trigger that calls another account's routine.
$other = Harness\Schema::create('CREATE TABLE far (id INT)', 'far_away', $schema->server);
$schema->sql("CREATE VIEW distant AS SELECT id FROM $other->name.far");
$schema->server->sql("GRANT INSERT ON $other->name.* TO $user");
$schema->sql('CREATE PROCEDURE nothing() BEGIN END');
$schema->sql("GRANT EXECUTE ON PROCEDURE nothing TO $user");
$schema->sql('CREATE TRIGGER gone AFTER DELETE ON shelf FOR EACH ROW CALL nothing()');
for ($round = 0; $round < 4; $round++) {
    [$status, $text] = command(['doctor', ...$account($user)], [], $password);
    preg_match_all('/^ +(GRANT .*;)$/m', $text, $grants);
    array_map($schema->server->sql(...), $grants[1]);
    if ($grants[1] === []) {
        break;
    }
}
$inserts = (new PDO($schema->dsn, $user, $schema->password))->exec("INSERT INTO $other->name.far VALUES (1)");
echo "-- its GRANTs were pasted: $status, $inserts", strstr(strstr($text, 'The database'), "\n");
echo '-- reads of its own that were counted: ', metrics()['bypasses'] + metrics()['misses'], "\n";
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

$etc = Scratch::folder();
$php = "$etc/php/8.4";
$servers = ini_get('selectcache.servers');
$files = [
    'cli/php.ini' => '',
    'cgi/php.ini' => ';extension=selectcache',
    'phpdbg/php.ini' => '',
    '../../apache2/mods-enabled/php8.4.load' => '',
    '../../apache2/conf-enabled/php8.4-cgi.conf' => '',
    'fpm/php-fpm.conf' => "error_log = $etc/log\n[idle]\nlisten = $etc/socket\npm = ondemand\npm.max_children = 1",
    'apache2/php.ini' => "extension=selectcache\nselectcache.namespace=shop\nselectcache.mysqlnd=all",
    'fpm/php.ini' => "extension=selectcache\nselectcache.namespace=shop # on (all)\nselectcache.secret=YQ==\n"
        . "selectcache.servers=\"$servers\" # cache",
    'fpm/pool.d/good.conf' => "[good]\nphp_admin_value[selectcache.mysqlnd] = marked\n"
        . 'php_admin_flag[selectcache.pages] = on',
    'fpm/pool.d/odd.conf' => "[odd]\nphp_value[selectcache.namespace] = site\nphp_value[selectcache.tll] = 5\n"
        . 'php_admin_value[selectcache.mysqlnd] = off',
];
foreach ($files as $file => $text) {
    @mkdir(dirname("$php/$file"), recursive: true);
    file_put_contents("$php/$file", $text);
}
$settings = ['selectcache.mysqlnd' => 'all', 'selectcache.namespace' => 'shop'];
$debian = ['-c', "$php/cli/php.ini", ...Programs::phpArguments($settings)];
echo preg_replace('/^(?!note +(Not seen|The one)).*\n/m', '', command(['doctor'], php: $debian)[1]);
$fpm = new Process([Programs::fpm(), '-nFR', '-y', "$php/fpm/php-fpm.conf"], stopSignal: 'TERM');
Wait::until(fn () => str_contains(file_get_contents("/proc/$fpm->pid/cmdline"), 'master'), 'PHP-FPM');
$examine('other SAPIs', php: $debian);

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
ok       This PHP's settings are sound.
note     The one INI file for every SAPI of this PHP is %s.
ok       Clock server 127.0.0.1:%d answers in %f ms, and keeps a log.
ok       Clock server 127.0.0.1:%d answers in %f ms, and keeps a log.
warning  No follower is up to date, so writes from outside PHP show only after selectcache.ttl.
         Run selectcache-follow, unless PHP makes all writes.
note     Another host is seen only if it used these servers and this namespace in the last minute.
         Run the doctor on each.
note     The page cache is off. It needs selectcache.pages = 1, and a call of cachePage().
ok       The database answers in %f ms.
ok       The account's grants will do for the 3 tables of test.
Problems: 0. Warnings: 1.
-- a wrong password: 1
PROBLEM  MySQL: Access denied for user %s
         Check --dsn, --user and SELECTCACHE_DB_PASSWORD.
-- too few grants: 1
PROBLEM  The account needs the TRIGGER grant on test.* to see the triggers of item.
         Run as an administrator:
         GRANT SELECT, SHOW VIEW, TRIGGER ON `test`.* TO `few_test`@`%`;
         Then run selectcache flush, so that the site notices at once.
-- its GRANTs were pasted: 0, 1
ok       The account's grants will do for the 4 tables of test.
Problems: 0. Warnings: 1.
-- reads of its own that were counted: 0
-- a password in argv: 2
selectcache: other users can see arguments, so put the password in SELECTCACHE_DB_PASSWORD; %s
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
PROBLEM  This PHP caches nothing: selectcache.tll is invalid: there is no such setting
         Correct that, and run the doctor on each host.
-- stock memcached: 0
warning  Clock server 127.0.0.1:%d answers in %f ms, but keeps no log, so a write invalidates whole tables.
         Run selectcached 2.0.0 or later there.
-- a server is down: 1
selectcache: cache server 127.0.0.1:%d is unavailable: Connection refused
PROBLEM  Clock server 127.0.0.1:%d does not answer.
         Check that it runs, and its address and login.
note     The one INI file for every SAPI of this PHP is %s/php/8.4/mods-available/selectcache.ini.
note     Not seen in use, and so not checked: fpm, phpdbg.
-- other SAPIs: 1
PROBLEM  %s/apache2 has no selectcache.servers, so its writes invalidate nothing.
         Set it in %s/php/8.4/mods-available/selectcache.ini.
PROBLEM  %s/cgi lacks the extension, so its writes invalidate nothing.
         Run phpenmod selectcache, and restart it.
PROBLEM  %s/fpm/pool.d/odd.conf sets selectcache.tll, which is no setting.
         Correct the name.
warning  %s/fpm/pool.d/odd.conf has another selectcache.namespace: site
         Make it the same, if it serves this site.
PROBLEM  selectcache.mysqlnd is off for %s/fpm/pool.d/odd.conf, so its writes through PDO and mysqli invalidate nothing.
         Set it to marked or all, as it is elsewhere.
note     Not seen in use, and so not checked: phpdbg.
PROBLEM  %s/fpm/pool.d/good.conf sets selectcache.pages, which is too late: PHP must start with it.
         Set selectcache.pages = 1 in %s/mods-available/selectcache.ini.
Paused the namespace paused.
selectcache: that may not have reached every host, since selectcache.ttl is invalid: %s
-- a pause hides no fault: 1
PROBLEM  This PHP caches nothing: selectcache.ttl is invalid: %s
         Correct that, and run the doctor on each host.
warning  The cache is paused, but only on 127.0.0.1:%d, so a fault of that server ends the pause.
         Run selectcache pause again, or selectcache resume.
PROBLEM  Nothing is cached: selectcache.require_follower is on and no follower is up to date.
         Check that selectcache-follow runs, with these clock servers and this namespace.
-- other hosts: 1
PROBLEM  selectcache.mysqlnd is off for cli on %s, so its writes through PDO and mysqli invalidate nothing.
         Set it to marked or all, as it is elsewhere.
warning  cli on %s differs in its invalidation: tables, against rows here.
         That costs hits while it lasts; make them the same.
