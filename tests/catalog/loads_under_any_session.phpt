--TEST--
The catalog is complete whatever the session that loads it has set
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema, Watch};
use SelectCache\Database;

use function Tests\Catalog\report;

$servers = CacheServer::cluster(2);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE bystander (n INT);
    CREATE TABLE item (n INT PRIMARY KEY);
    INSERT INTO item VALUES (1);
    CREATE TABLE pièce (n INT, FOREIGN KEY (n) REFERENCES item (n) ON DELETE CASCADE);
    CREATE TABLE étagère (n INT);
    CREATE TABLE note (text VARCHAR(20));
    CREATE TRIGGER shelved AFTER INSERT ON item FOR EACH ROW INSERT INTO étagère VALUES (1);
    SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES';
    CREATE TRIGGER "odd`name" AFTER INSERT ON item FOR EACH ROW BEGIN
        SET @path = 'c:\'; INSERT INTO "note" VALUES ('it''s');
    END;
    SET sql_mode = DEFAULT
    SQL);
$watch = new Watch($servers, $schema, ['item', 'pièce', 'étagère', 'note', 'bystander']);

$oddModes = $schema->server->isMariaDb() ? 'ORACLE,EMPTY_STRING_IS_NULL' : 'ANSI';
$settings = [
    'SET sql_select_limit = 0',
    "SET sql_mode = '$oddModes,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH'",
    'SET NAMES latin1',
    'SET NAMES sjis',
    'SET NAMES binary',
    'SET character_set_results = NULL, character_set_connection = utf16',
    'SET sql_quote_show_create = 0, sql_safe_updates = 1, max_join_size = 10',
];
foreach ($settings as $index => $setting) {
    // An account of its own finds no record that another session has loaded.
    $schema->sql("CREATE USER user$index IDENTIFIED BY 'secret'; GRANT ALL ON test.* TO user$index");
    $schema->sql("GRANT PROCESS ON *.* TO user$index");
    $db = new Database($schema->server->dsn(), "user$index", 'secret');
    $db->execute($setting);
    report($watch, $db, 'REPLACE INTO test.item VALUES (1)');
}
?>
--EXPECT--
REPLACE INTO test.item VALUES (1): item pièce étagère note
REPLACE INTO test.item VALUES (1): item pièce étagère note
REPLACE INTO test.item VALUES (1): item pièce étagère note
REPLACE INTO test.item VALUES (1): item pièce étagère note
REPLACE INTO test.item VALUES (1): item pièce étagère note
REPLACE INTO test.item VALUES (1): item pièce étagère note
REPLACE INTO test.item VALUES (1): item pièce étagère note
