--TEST--
If a deferred USE fails, nothing runs in the old schema, and the next page gets the database's own error
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\{errorOf, logToFile, show, write};

use const Tests\READ;

logToFile();
$schema = Fixture::schema();
$teach = function (string $name, string $sql) use ($schema): void {
    for ($round = 0; $round < 3; $round++) {
        array_map(Door::open($name, $schema->login())->query(...), [$sql, 'SELECT COUNT(*) FROM test.item']);
    }
};

foreach (['Database', 'PDO emulated', 'mysqli query'] as $name) {
    $schema->sql('CREATE DATABASE brief');
    $teach($name, 'USE brief');
    $schema->sql('DROP DATABASE brief');
    $door = Door::open($name, $schema->login());
    $errors = [errorOf(fn () => $door->query('USE brief')), errorOf(fn () => @$door->execute(write(9)))];
    $errors[] = errorOf(fn () => Door::open($name, $schema->login())->query('USE brief'));
    show("$name, dropped unseen", $errors, $schema->sql(READ)[0]['qty']);

    $schema->sql('CREATE DATABASE brief');
    $teach($name, 'USE brief');
    $schema->sql('DROP DATABASE brief');
    $door = Door::open($name, $schema->login());
    $door->query('USE brief');
    show('a read that went out with it', errorOf(fn () => @$door->query('SELECT qty, NOW() FROM test.item')));

    $schema->sql('CREATE DATABASE brief');
    $teach($name, 'USE brief');
    Door::open($name, $schema->login())->execute('DROP DATABASE brief');
    show('dropped by this host', errorOf(fn () => Door::open($name, $schema->login())->query('USE brief')));
}

$teach('mysqli query', 'SELECT @@sql_mode');
$schema->sql("SET GLOBAL sql_mode = 'NO_DIR_IN_CREATE'");
usleep(1_100_000);
show('a new default mode', Door::open('mysqli query', $schema->login())->value('SELECT @@sql_mode'));
$schema->sql('SET GLOBAL sql_mode = DEFAULT');

$schema->sql('CREATE DATABASE brief');
$teach('mysqli query', 'USE brief');
$link = Door::open('mysqli query', $schema->login())->connection;
$link->select_db('brief');
errorOf(fn () => $link->change_user('nobody', 'wrong', 'test'));
errorOf(function () use ($link, &$current) {
    $current = @$link->query('SELECT DATABASE()')->fetch_column();
});
show('after a failed change of user, it is in the old schema', $current === 'test');
?>
--EXPECT--
Database, dropped unseen: [0,1049,1049] 5
a read that went out with it: 1049
dropped by this host: 1049
PDO emulated, dropped unseen: [0,2006,1049] 5
a read that went out with it: 2006
dropped by this host: 1049
mysqli query, dropped unseen: [0,2006,1049] 5
a read that went out with it: 2006
dropped by this host: 1049
a new default mode: "NO_DIR_IN_CREATE"
after a failed change of user, it is in the old schema: false
