--TEST--
DDL invalidates what depends on the names that it touches, and later writes go by the new definitions
--SKIPIF--
<?php
require __DIR__ . '/../../harness/autoload.php';
echo Harness\Programs::usesStockMemcached() ? 'skip without a log DDL invalidates everything' : '';
?>
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema, Watch};
use SelectCache\Database;

use function Tests\{awaitHit, errorOf, otherProcess, show};
use function Tests\Catalog\{report, startCold, tenant};

$servers = CacheServer::cluster(2);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE shelf (id INT PRIMARY KEY);
    CREATE TABLE part (id INT, FOREIGN KEY (id) REFERENCES shelf (id) ON DELETE SET NULL);
    CREATE TABLE other (id INT);
    CREATE TABLE spare (id INT);
    INSERT INTO spare VALUES (1);
    CREATE FUNCTION unit() RETURNS INT DETERMINISTIC RETURN 1;
    CREATE VIEW listed AS SELECT id FROM other;
    CREATE VIEW called AS SELECT unit() AS id FROM part;
    CREATE DATABASE tenant;
    CREATE TABLE tenant.part (id INT)
    SQL);
$watch = new Watch($servers, $schema, ['shelf', 'part', 'other', 'listed', 'called']);
$statements = [
    'CREATE TABLE IF NOT EXISTS shelf (id INT)',
    'ALTER TABLE other ADD x INT',
    'RENAME TABLE other TO old, spare TO other',
    'CREATE OR REPLACE VIEW listed AS SELECT 2 AS id FROM other',
    'ALTER FUNCTION unit SQL SECURITY INVOKER',
    'ALTER TABLE tenant.part ADD x INT',
    'DROP DATABASE tenant',
    'FLUSH PRIVILEGES',
];
foreach ($statements as $sql) {
    report($watch, $schema->database(), $sql);
}

foreach (['with PROCESS' => $schema->login(), 'without' => tenant($schema, 'plain')] as $account => $login) {
    startCold();
    $schema->sql('DROP TABLE IF EXISTS child, heir, log, late; CREATE TABLE child (id INT); CREATE TABLE log (id INT)');
    $db = new Database(...$login);
    $writer = otherProcess('Database', $login);
    $delete = fn () => $writer->run('$door->execute("DELETE FROM shelf")');
    $left = function (string $table, string $fill) use ($schema, $db, $delete): int {
        $db->execute('INSERT INTO shelf VALUES (1)');
        $db->execute($fill);
        awaitHit($schema, $count = fn () => $db->queryValue("SELECT COUNT(*) FROM $table"));
        $delete();

        return $count();
    };
    $delete();

    $db->execute('ALTER TABLE child ADD FOREIGN KEY (id) REFERENCES shelf (id) ON DELETE CASCADE');
    $cascaded = $left('child', 'INSERT INTO child VALUES (1)');
    $db->execute('RENAME TABLE child TO heir');
    $renamed = $left('heir', 'INSERT INTO heir VALUES (1)');
    $db->execute('CREATE TRIGGER logged AFTER DELETE ON shelf FOR EACH ROW DELETE FROM log');
    $triggered = $left('log', 'INSERT INTO log VALUES (1)');
    $db->execute('DROP TRIGGER logged');

    $late = fn () => $db->query('SELECT * FROM late');
    errorOf($late);
    $db->execute('CREATE TABLE late SELECT 7 AS id');
    $late(); // finds the record of its absence outdated
    $late();
    $found = $schema->server->countDuring($late);
    show($account, $cascaded, $renamed, $triggered, $found);
}
?>
--EXPECT--
CREATE TABLE IF NOT EXISTS shelf (id INT): shelf
ALTER TABLE other ADD x INT: other listed
RENAME TABLE other TO old, spare TO other: other listed
CREATE OR REPLACE VIEW listed AS SELECT 2 AS id FROM other: listed
ALTER FUNCTION unit SQL SECURITY INVOKER: called
ALTER TABLE tenant.part ADD x INT: nothing
DROP DATABASE tenant: nothing
FLUSH PRIVILEGES: everything
with PROCESS: 0 0 0 0
without: 0 0 0 0
