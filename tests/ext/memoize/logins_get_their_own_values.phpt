--TEST--
A memoized value goes only to code with the same logins, schemas and settings
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{DatabaseServer, Door};
use Tests\Fixture;

use function SelectCache\{lastMemo, memoize};
use function Tests\{show, showError};

const LABEL = 'SELECT MIN(label) FROM shelf';

$tenant = fn (string $name) => Fixture::schema("UPDATE shelf SET label = '$name';", $name);
[$one, $two] = [$tenant('one')->login(), $tenant('two')->login()];
$lagging = Fixture::schema("UPDATE shelf SET label = 'old';", 'one', DatabaseServer::start())->login();
DatabaseServer::shared()->sql("CREATE USER clerk IDENTIFIED BY 'secret'; GRANT ALL ON *.* TO clerk");
$clerk = [$one[0], 'clerk', 'secret'];

$cases = function (string $name) use ($one, $two, $lagging, $clerk): string {
    ob_start();
    $open = fn (array $login) => Door::open($name, $login);
    $memo = fn (string $key, callable $compute, mixed ...$more)
        => memoize("$key $name", $compute, ...$more) . ' ' . lastMemo()->outcome->value;
    $through = function (string $key, array ...$logins) use ($open, $memo) {
        $doors = array_map($open, $logins);

        return $memo($key, fn () => $doors[0]->value(LABEL));
    };
    $each = fn (callable $visit, array ...$logins) => array_map($visit, [...$logins, ...$logins]);
    $after = function (string $key, string $statement, string $sql = LABEL) use ($open, $memo, $one) {
        $door = $open($one);
        $door->query($statement);

        return $memo($key, fn () => $door->value($sql));
    };

    show('tenants', $each(fn ($login) => $through('tenants', $login), $one, $two));
    show('a replica, then the primary', $each(fn ($login) => $through('replica', $login), $lagging, $one));
    show('accounts', $each(fn ($login) => $through('accounts', $login), $one, $clerk));
    show('order and twins', $through('order', $one, $clerk), $through('order', $clerk, $one, $one));
    show('USE', array_map(fn ($schema) => $after('use', "USE $schema"), ['one', 'two', 'one']));
    $hour = 'SELECT HOUR(FROM_UNIXTIME(qty)) FROM item WHERE id = 1';
    $inZone = fn ($zone) => $after('zone', "SET time_zone = '$zone'", $hour);
    show('time zones', array_map($inZone, ['+01:00', '+02:00', '+01:00']));
    show('variables', array_map(fn ($id) => $after('variable', "SET @tenant = $id", 'SELECT @tenant'), [1, 2]));

    $inside = fn (array $login) => fn () => $open($login)->value(LABEL);
    show('opened inside', $each(fn ($login) => $memo('inside', $inside($login)), $one, $two), lastMemo()->reason);
    $around = fn (array $login) => fn () => $through('tenants', $login);
    show('opened inside, around a hit', $each(fn ($login) => $memo('around', $around($login)), $one, $two));
    $named = fn (array $login) => $memo('named', $inside($login), login: $login);
    show('named', $each($named, $one, $two));
    show('named inside', $each(fn ($login) => $memo('outer', fn () => $named($login)), $one, $two));

    $door = $open($one);
    $link = $door->connection;
    // MySQL refuses to prepare a USE.
    $use = fn (string $schema) => $link->{$link instanceof PDO ? 'exec' : 'query'}("USE $schema");
    $switching = fn (string $schema) => fn () => [$use($schema), $door->value(LABEL), $use('one')][1];
    show('USE inside', array_map(fn ($schema) => $memo('switch', $switching($schema)), ['two', 'one', 'one']));
    show('a twin opened inside', $each(fn ($login) => $memo('twin', $inside($login)), $one));

    return ob_get_clean();
};
echo implode("-- another door:\n", array_unique(array_map($cases, Door::names())));

foreach ([[], ['dsn', 'user'], ['dsn', 'user', 7], ['dsn' => '', 'user' => '', 'password' => '']] as $login) {
    showError(fn () => memoize('key', fn () => 1, login: $login));
}
ini_set('zend.exception_ignore_args', '0');
$trace = memoize('trace', fn () => print_r((new Exception())->getTrace(), true), login: ['dsn', 'user', 'hunter2']);
show('in a trace', str_contains($trace, 'trace'), str_contains($trace, 'hunter2'));
show('no user or password', memoize('key', fn () => 1, login: ['dsn', null, null]), lastMemo()->reason);
?>
--EXPECTF--
tenants: ["one miss","two miss","one hit","two hit"]
a replica, then the primary: ["old miss","one miss","old hit","one hit"]
accounts: ["one miss","one miss","one hit","one hit"]
order and twins: "one miss" "one hit"
USE: ["one miss","two miss","one hit"]
time zones: ["1 miss","2 miss","1 hit"]
variables: ["1 miss","2 miss"]
opened inside: ["one miss","two miss","one miss","two miss"] "not stored: it used a login %s"
opened inside, around a hit: ["one hit miss","two hit miss","one hit miss","two hit miss"]
named: ["one miss","two miss","one hit","two hit"]
named inside: ["one hit miss","two hit miss","one hit miss","two hit miss"]
USE inside: ["two miss","one miss","one hit"]
a twin opened inside: ["one miss","one hit"]
ArgumentException: login must be a list of a DSN, a user and a password, each a string or null
ArgumentException: login must be a list of a DSN, a user and a password, each a string or null
ArgumentException: login must be a list of a DSN, a user and a password, each a string or null
ArgumentException: login must be a list of a DSN, a user and a password, each a string or null
in a trace: true false
no user or password: 1 "not on this host; to share values where no login has a password, set selectcache.secret"
