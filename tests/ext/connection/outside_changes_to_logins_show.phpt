--TEST--
A server default, an init_connect or an account that is changed outside PHP shows within 2 s, beside older connections
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{DatabaseServer, Door, Time};
use Tests\Fixture;

use function Tests\{errorOf, show, warm};

use const Tests\READ;

const THIRD = 'SELECT qty / 3 FROM item WHERE id = 1';

Time::control();
$server = DatabaseServer::start();
$other = Fixture::schema('UPDATE item SET qty = 9', 'other', $server);
$schema = Fixture::schema("CREATE USER app IDENTIFIED BY 'secret'", server: $server);
$server->sql('GRANT ALL ON test.* TO app; GRANT ALL ON other.* TO app');
$open = fn (string $name) => Door::open($name, [$schema->dsn, 'app', 'secret']);
$anew = fn (string $sql) => array_unique(array_map(fn ($name) => $open($name)->value($sql), Door::names()));
$change = function (string $sql) use ($server): void {
    $server->sql($sql);
    Time::advance(1.6);
};

$old = $open('mysqli query');
show('before', warm(fn () => $old->value(THIRD)), warm(fn () => $anew(THIRD)));
$change('SET GLOBAL div_precision_increment = 1');
show('a default', $anew(THIRD), $old->value(THIRD), $anew(THIRD), warm(fn () => $anew(READ)));
$change("SET GLOBAL init_connect = 'USE other'");
show('init_connect', $anew(READ), $old->value(READ));

$change("SET GLOBAL init_connect = ''");
$read = fn () => $open('Database')->value(READ);
warm($read);
$change("ALTER USER app IDENTIFIED BY 'another'");
show('a new password', errorOf($read), errorOf($read));
?>
--EXPECT--
before: "1.6667" ["1.6667"]
a default: ["1.7"] "1.6667" ["1.7"] [5]
init_connect: [9] 5
a new password: 1045 1045
