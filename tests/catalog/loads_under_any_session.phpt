--TEST--
The catalog is complete whatever the session that loads it has set
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, Schema, Watch};
use SelectCache\Database;

$servers = CacheServer::cluster(2);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE bystander (n INT);
    CREATE TABLE item (n INT);
    CREATE TABLE étagère (n INT);
    CREATE TABLE note (text VARCHAR(20));
    CREATE TRIGGER shelved AFTER INSERT ON item FOR EACH ROW INSERT INTO étagère VALUES (1);
    SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES';
    CREATE TRIGGER "odd`name" AFTER INSERT ON item FOR EACH ROW BEGIN
        SET @path = 'c:\'; INSERT INTO "note" VALUES ('it''s');
    END;
    SET sql_mode = DEFAULT
    SQL);
$watch = new Watch($servers, $schema, ['item', 'étagère', 'note', 'bystander']);

$oddModes = $schema->server->isMariaDb() ? 'ORACLE,EMPTY_STRING_IS_NULL' : 'ANSI';
$settings = [
    'SET sql_select_limit = 0',
    "SET sql_mode = '$oddModes,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH'",
    'SET NAMES latin1',
    'SET NAMES sjis',
    'SET NAMES binary',
    'SET character_set_results = NULL, character_set_connection = utf16',
    'SET sql_quote_show_create = 0, sql_safe_updates = 1',
];
foreach ($settings as $index => $setting) {
    // An account of its own, so that it finds no catalog that another session has loaded.
    $schema->sql("CREATE USER user$index IDENTIFIED BY 'secret'; GRANT ALL ON test.* TO user$index");
    $db = new Database($schema->server->dsn(), "user$index", 'secret');
    $db->execute($setting);
    $watch->report($db, 'INSERT INTO test.item VALUES (1)');
}
?>
--EXPECT--
INSERT INTO test.item VALUES (1): item étagère note
INSERT INTO test.item VALUES (1): item étagère note
INSERT INTO test.item VALUES (1): item étagère note
INSERT INTO test.item VALUES (1): item étagère note
INSERT INTO test.item VALUES (1): item étagère note
INSERT INTO test.item VALUES (1): item étagère note
INSERT INTO test.item VALUES (1): item étagère note
