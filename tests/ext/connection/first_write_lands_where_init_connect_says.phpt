--TEST--
A connection's first write invalidates the schema that init_connect chose, not that of its login
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use SelectCache\Database;
use Tests\Fixture;

use function Tests\{show, warm};

const WRITE = 'UPDATE item SET qty = qty + 1 WHERE id = 1';

$schema = Fixture::schema(<<<'SQL'
    CREATE USER guest IDENTIFIED BY 'secret';
    GRANT ALL ON test.* TO guest;
    SQL);
$schema->copy('other')->sql('GRANT ALL ON other.* TO guest');
$admin = $schema->database();
$qty = fn () => $admin->queryValue('SELECT qty FROM other.item WHERE id = 1');
$mysqli = fn () => new mysqli('127.0.0.1', 'guest', 'secret', 'test', $schema->server->port);
$writers = [
    'mysqli' => fn () => $mysqli()->query(WRITE),
    'prepared' => fn () => ($link = $mysqli())->prepare(WRITE)->execute(),
    'PDO' => fn () => (new PDO($schema->dsn, 'guest', 'secret'))->exec(WRITE),
    'Database' => fn () => (new Database($schema->dsn, 'guest', 'secret'))->execute(WRITE),
];

try {
    foreach ($writers as $name => $write) {
        $admin->execute("SET GLOBAL init_connect = ''");
        $write();
        show("$name, SELECTs of a known login's write", $schema->server->countDuring($write, 'Com_select'));

        $admin->execute("SET GLOBAL init_connect = 'USE other'");
        warm($qty);
        $write();
        $first = warm($qty);
        $write();
        show($name, $first, $qty());
    }
} finally {
    $schema->sql("SET GLOBAL init_connect = ''");
}
?>
--EXPECT--
mysqli, SELECTs of a known login's write: 0
mysqli: 6 7
prepared, SELECTs of a known login's write: 0
prepared: 8 9
PDO, SELECTs of a known login's write: 0
PDO: 10 11
Database, SELECTs of a known login's write: 0
Database: 12 13
