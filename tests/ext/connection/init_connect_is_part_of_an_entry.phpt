--TEST--
Connections share entries only if init_connect did the same to them
--EXTENSIONS--
mysqli
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use SelectCache\Database;
use Tests\Fixture;

use function Tests\{show, warm};

const NOON = "SELECT CONCAT(FROM_UNIXTIME(43200, '%H'), ' ', qty / 3) AS noon FROM item WHERE id = 1";

$schema = Fixture::schema(<<<'SQL'
    CREATE USER guest IDENTIFIED BY 'secret';
    GRANT SELECT ON test.* TO guest;
    SQL);
$admin = $schema->database();
$initialize = fn (string $sql) => $admin->execute('SET GLOBAL init_connect = ?', [$sql]);
$link = fn (string $prefix = '') => new mysqli("{$prefix}127.0.0.1", 'guest', 'secret', 'test', $schema->server->port);
$noon = fn (mysqli $link) => warm(fn () => $link->query(NOON)->fetch_column());
$database = fn () => (new Database($schema->dsn, 'guest', 'secret'))->query(NOON)[0]['noon'];

try {
    $schema->sql("SET GLOBAL time_zone = '+00:00'");
    $initialize("SET time_zone = '+03:00', div_precision_increment = 1");
    show('fresh', $noon($link('p:')));
    show('reused, which does not run it', $noon($link('p:')));
    show('fresh again', $noon($link()));
    warm($database);
    show('connections for a hit', $schema->server->connectionsDuring($database));

    $initialize('SET div_precision_increment = (SELECT qty FROM test.item WHERE id = 3)');
    show('by what it read', $noon($link()));
    $admin->execute('UPDATE item SET qty = 2 WHERE id = 3');
    show('by what it reads now', $noon($link()));

    $schema->copy('other')->sql('UPDATE item SET qty = 9; GRANT SELECT ON other.* TO guest');
    $initialize('USE other');
    $qty = fn (mysqli $link) => warm(fn () => $link->query(Tests\READ)->fetch_column());
    $back = $link();
    $back->select_db('test');
    show('in the schema that it chose, and back in that of the login', $qty($link()), $qty($back), $qty($link()));
} finally {
    $schema->sql("SET GLOBAL init_connect = '', GLOBAL time_zone = DEFAULT");
}
?>
--EXPECT--
fresh: "15 1.7"
reused, which does not run it: "12 1.6667"
fresh again: "15 1.7"
connections for a hit: 0
by what it read: "12 1.6666667"
by what it reads now: "12 1.67"
in the schema that it chose, and back in that of the login: "9" "5" "9"
