--TEST--
Loading keeps the session's settings, leaves no transaction open, and within one takes no snapshot or lock
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Door, Schema};

use function Tests\{errorOf, expect, show};
use function Tests\Catalog\{loadsDuring, startCold, tenant};

CacheServer::cluster(2);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE parent (id INT PRIMARY KEY);
    CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE);
    CREATE TABLE counter (n INT);
    INSERT INTO counter VALUES (0);
    CREATE TRIGGER quoted AFTER DELETE ON parent FOR EACH ROW SET @a = 'it''s';
    CREATE FUNCTION counted() RETURNS INT READS SQL DATA RETURN (SELECT n FROM counter);
    CREATE VIEW listed AS SELECT counted() AS n
    SQL);
$plain = tenant($schema, 'plain');
$rights = $schema->server->isMariaDb() ? 'SELECT ON mysql.proc' : 'SHOW_ROUTINE, SESSION_VARIABLES_ADMIN ON *.*';
$schema->sql("GRANT $rights TO plain");
$settings = 'SELECT @@character_set_database, @@lock_wait_timeout, @@max_error_count, @@sql_mode, DATABASE()';

// It needs a record of every kind, but fails in the parser, so all that the session sees is the loading.
$load = fn (Door $door) => errorOf(fn () => $door->execute('DELETE FROM parent WHERE (SELECT n FROM listed) = = 1'));

foreach (['Database' => $schema->login(), 'PDO emulated' => $plain] as $name => $login) {
    echo "-- $name\n";
    startCold();
    $door = Door::open($name, $login);
    $door->execute("SET character_set_database = cp1250, lock_wait_timeout = 77, completion_type = 'CHAIN'");
    $before = $door->query($settings);
    show('tables loaded', count(loadsDuring($schema, fn () => $load($door))));
    expect($before, $door->query($settings), 'the settings');

    startCold();
    $door->execute('SET autocommit = 0');
    show('with autocommit off', count(loadsDuring($schema, fn () => $load($door))));
    show('a transaction is open', errorOf(fn () => $door->execute('SET TRANSACTION READ WRITE')) !== 0);
    $door->execute('SET autocommit = 1, completion_type = DEFAULT');
    $door->execute('COMMIT');

    startCold();
    $door->execute('SET TRANSACTION READ ONLY');
    $loads = count(loadsDuring($schema, fn () => $load($door)));
    expect($schema->server->isMariaDb() ? 4 : 0, $loads, 'tables loaded after SET TRANSACTION');
    expect(1792, errorOf(fn () => $door->execute('UPDATE counter SET n = n')), 'a write after that');
    $door->execute('COMMIT');

    startCold();
    $door->execute('BEGIN');
    $loads = count(loadsDuring($schema, fn () => $load($door)));
    expect($schema->server->isMariaDb() ? 4 : 0, $loads, 'tables loaded in a transaction');
    $schema->sql(<<<'SQL'
        SET lock_wait_timeout = 1; UPDATE counter SET n = n + 1; ALTER FUNCTION counted COMMENT 'free';
        ALTER TABLE parent COMMENT 'free'; ALTER TABLE child COMMENT 'free'; ALTER VIEW listed AS SELECT counted() AS n
        SQL);
    show('its snapshot begins later', $door->value('SELECT n FROM counter'));
    $door->execute('COMMIT');
}
?>
--EXPECT--
-- Database
tables loaded: 4
with autocommit off: 4
a transaction is open: false
its snapshot begins later: 1
-- PDO emulated
tables loaded: 4
with autocommit off: 4
a transaction is open: false
its snapshot begins later: 2
