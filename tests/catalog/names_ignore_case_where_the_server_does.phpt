--TEST--
With lower_case_table_names, any spelling of a table invalidates the others
--SKIPIF--
<?php
require __DIR__ . '/../../harness/autoload.php';
if (!Harness\DatabaseFiles::isMariaDb()) {
    echo 'skip MySQL fixes this setting when its data folder is made';
}
?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, DatabaseServer, Schema, Watch};

$servers = CacheServer::cluster(2);
$server = DatabaseServer::start(options: ['--lower-case-table-names=1']);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE Item (n INT); CREATE TABLE Note (n INT); CREATE TABLE Étagère (n INT); CREATE TABLE bystander (n INT);
    CREATE TRIGGER noted AFTER INSERT ON ITEM FOR EACH ROW INSERT INTO NOTE VALUES (1)
    SQL, 'Shop', $server);
$watch = new Watch($servers, $schema, ['item', 'SHOP.Note', 'étagère', 'bystander']);

$watch->report($schema->database(), 'INSERT INTO sHoP.iTeM VALUES (1)');
$watch->report($schema->database(), 'INSERT INTO ÉTAGÈRE VALUES (1)');
?>
--EXPECT--
INSERT INTO sHoP.iTeM VALUES (1): item SHOP.Note
INSERT INTO ÉTAGÈRE VALUES (1): étagère
