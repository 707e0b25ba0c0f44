--TEST--
Settings, and an empty transaction of Database, open no connection; the settings outlast an outage
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
selectcache.defer_connect=1
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{DatabaseServer, Door, Time};
use Tests\Fixture;

use function Tests\{errorOf, logToFile, show, write};

use const Tests\READ;

Time::control();
logToFile();
$server = DatabaseServer::start();
$schema = Fixture::schema(server: $server);
$page = function (string $name) use ($schema): Door {
    $door = Door::open($name, $schema->login());
    array_map($door->query(...), ["SET time_zone = '+03:00'", 'SELECT @@sql_mode', 'USE test']);
    $name === 'Database' and array_map($door->query(...), ['BEGIN', 'COMMIT']);
    $door->value(READ) === 5 or exit('wrong rows');

    return $door;
};
$names = ['Database', 'PDO emulated', 'mysqli query'];
for ($round = 0; $round < 3; $round++) {
    array_map($page, $names);
}

$server->kill();
Time::advance(90);
$doors = array_map($page, $names);
show('a miss while it is down', array_map(fn ($door) => errorOf(fn () => $door->value('SELECT NOW()')), $doors));
$door = $page('Database');
$door->query('BEGIN');
show('a write in a transaction', errorOf(fn () => $door->execute(write(9))), $door->connection->inTransaction());

$server->restart();
show('the settings, once it is up', array_map(fn ($door) => $door->value('SELECT @@time_zone'), $doors));

$database = Door::open('Database', $schema->login())->connection;
array_map(fn () => $database->transaction(fn () => $database->query(READ)), range(1, 3));
$database = Door::open('Database', $schema->login())->connection;
errorOf(fn () => $database->transaction(fn () => throw new PDOException('early')));
$database->execute(write(6));
show('after a transaction that failed before it connected', $database->inTransaction(), $schema->sql(READ)[0]['qty']);
?>
--EXPECT--
a miss while it is down: [2002,2002,2002]
a write in a transaction: 2002 false
the settings, once it is up: ["+03:00","+03:00","+03:00"]
after a transaction that failed before it connected: false 6
