--TEST--
A table that is locked when it is first needed is neither cached, taken for missing, nor cause to invalidate
--SKIPIF--
<?php
require __DIR__ . '/../../harness/autoload.php';
echo Harness\DatabaseFiles::isMariaDb() ? '' : "skip MySQL's catalog does not look at a table's locks";
?>
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema};
use SelectCache\Database;

use function Tests\{awaitHit, awaitTableLock, errorOf, otherProcess, show};
use function Tests\Catalog\{startCold, whileCreating};

CacheServer::cluster(2);
$schema = Schema::create('CREATE TABLE bystander (n INT); CREATE TABLE item (id INT); CREATE TABLE log (id INT)');
$db = $schema->database();
$db->execute('SET lock_wait_timeout = 0');
$bystander = fn () => $db->query('SELECT * FROM bystander');
awaitHit($schema, $bystander);

whileCreating($schema, 'CREATE OR REPLACE TABLE item', function () use ($db) {
    show('locked', errorOf(fn () => $db->query('SELECT id FROM item')), SelectCache\lastQuery()->reason);
});
show('statements for a bystander', $schema->server->countDuring($bystander));
show('afterwards', awaitHit($schema, fn () => $db->queryValue('SELECT id FROM item')));

$schema->sql(<<<'SQL'
    CREATE TABLE bumps (n INT);
    CREATE FUNCTION bump() RETURNS INT BEGIN INSERT INTO bumps VALUES (1); RETURN 1; END;
    CREATE VIEW bumping AS SELECT bump() AS n FROM item
    SQL);
$bumps = fn () => $db->queryValue('SELECT COUNT(*) FROM bumps');
$reader = otherProcess('Database', $schema->login());
startCold();
$reader->run('ini_set("selectcache.namespace", $name)', ['name' => ini_get('selectcache.namespace')]);
awaitHit($schema, $bumps);
whileCreating($schema, 'CREATE OR REPLACE TABLE item', function () use ($schema, $reader) {
    $reader->begin('$door->query("SELECT n FROM bumping")');
    awaitTableLock($schema);
});
$reader->finish();
show('a view that writes, read while its table is locked', $bumps());

// The connection keeps the rights on its schema that it had, whatever SHOW GRANTS lists by now.
startCold();
$schema->sql(<<<'SQL'
    CREATE TRIGGER logged AFTER INSERT ON item FOR EACH ROW INSERT INTO log VALUES (1);
    CREATE USER late IDENTIFIED BY 'secret'; GRANT SELECT, INSERT ON test.* TO late
    SQL);
$late = new Database($schema->dsn, 'late', 'secret');
$late->execute('DO 1');
$schema->sql('GRANT TRIGGER ON test.* TO late');
$count = fn () => $db->queryValue('SELECT COUNT(*) FROM log');
awaitHit($schema, $count);
$late->execute('INSERT INTO item VALUES (1)');
show('a trigger that is listed and hidden', $count());
?>
--EXPECT--
locked: 1205 "the catalog of test.item is not loaded"
statements for a bystander: 0
afterwards: 1
a view that writes, read while its table is locked: 1
a trigger that is listed and hidden: 1
