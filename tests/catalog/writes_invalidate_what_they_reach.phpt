--TEST--
A write invalidates the tables that its views, triggers and cascades reach, and no others
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema, Watch};

use function Tests\Catalog\report;

$servers = CacheServer::cluster(2);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE shelf (id INT PRIMARY KEY, label VARCHAR(20));
    CREATE TABLE item (id INT PRIMARY KEY, shelf_id INT,
        FOREIGN KEY (shelf_id) REFERENCES shelf (id) ON DELETE CASCADE ON UPDATE CASCADE);
    CREATE TABLE note (text VARCHAR(20));
    CREATE TABLE total (n INT) ENGINE = MyISAM;
    CREATE TABLE coded (n INT, code INT AS (n * 2) STORED, UNIQUE (code));
    CREATE TABLE label (code INT, FOREIGN KEY (code) REFERENCES coded (code) ON UPDATE CASCADE);
    INSERT INTO coded (n) VALUES (1);
    INSERT INTO label VALUES (2);
    CREATE TABLE bystander (n INT);
    CREATE DATABASE far;
    CREATE TABLE far.tag (item_id INT, FOREIGN KEY (item_id) REFERENCES test.item (id) ON DELETE SET NULL);
    CREATE VIEW renamed AS SELECT id AS number, label FROM shelf;
    CREATE VIEW far.tagged AS SELECT item_id FROM far.tag;
    INSERT INTO shelf VALUES (1, 'north'), (2, 'south');
    INSERT INTO item VALUES (1, 1), (2, 2);
    INSERT INTO far.tag VALUES (1), (2);
    INSERT INTO total VALUES (0);
    CREATE TRIGGER noted AFTER INSERT ON item FOR EACH ROW BEGIN
        SET @before = 'it''s'; INSERT INTO note VALUES ('c:\\'); SET @after = 'it''s';
    END;
    CREATE TRIGGER counted AFTER INSERT ON note FOR EACH ROW BEGIN
        SET @`a``b` = 1; UPDATE total SET n = n + 1; SET @`c``d` = 1;
    END;
    CREATE FUNCTION bump() RETURNS INT DETERMINISTIC BEGIN UPDATE total SET n = n + 1; RETURN 1; END;
    CREATE VIEW bumping AS SELECT bump() AS one;
    CREATE PROCEDURE tidy() DELETE FROM note
    SQL);
$tables = ['shelf', 'item', 'note', 'total', 'far.tag', 'renamed', 'far.tagged', 'label', 'bystander'];
$watch = new Watch($servers, $schema, $tables);
$db = $schema->database();

report($watch, $db, "UPDATE shelf SET label = 'east' WHERE id = 1");
report($watch, $db, 'UPDATE shelf SET id = 3 WHERE id = 1');
report($watch, $db, 'UPDATE renamed SET number = 4 WHERE number = 3');
report($watch, $db, 'INSERT INTO item VALUES (3, 2)');
report($watch, $db, 'DELETE FROM shelf WHERE id = 4');
report($watch, $db, "REPLACE INTO shelf VALUES (2, 'west')");
report($watch, $db, 'INSERT INTO far.tagged SELECT NULL FROM renamed');
report($watch, $db, 'UPDATE coded SET n = 2');
report($watch, $db, 'TRUNCATE note');
report($watch, $db, 'SELECT * FROM bumping');
report($watch, $db, 'CALL tidy()');
?>
--EXPECT--
UPDATE shelf SET label = 'east' WHERE id = 1: shelf renamed
UPDATE shelf SET id = 3 WHERE id = 1: shelf item renamed
UPDATE renamed SET number = 4 WHERE number = 3: shelf item renamed
INSERT INTO item VALUES (3, 2): item note total
DELETE FROM shelf WHERE id = 4: shelf item far.tag renamed far.tagged
REPLACE INTO shelf VALUES (2, 'west'): shelf item far.tag renamed far.tagged
INSERT INTO far.tagged SELECT NULL FROM renamed: far.tag far.tagged
UPDATE coded SET n = 2: label
TRUNCATE note: note
SELECT * FROM bumping: total
CALL tidy(): note
