--TEST--
A write through a temporary MERGE table shows, however it was made, and one to a plain temporary table costs no hit
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema, Watch};

use function Tests\Catalog\startCold;

$merge = 'ENGINE = MERGE UNION = (item) INSERT_METHOD = LAST';
$servers = CacheServer::cluster(2);
$schema = Schema::create(<<<SQL
    CREATE TABLE item (n INT) ENGINE = MyISAM;
    CREATE TABLE merged (n INT) $merge;
    CREATE TABLE hidden (n INT);
    CREATE PROCEDURE make() CREATE TEMPORARY TABLE hidden (n INT) $merge;
    CREATE PROCEDURE make_and_fill() BEGIN CREATE TEMPORARY TABLE m LIKE merged; INSERT INTO m VALUES (1); END
    SQL);
$watch = new Watch($servers, $schema, ['item']);

$make = 'CREATE TEMPORARY TABLE';
$fill = 'INSERT INTO m VALUES (1)';
$cases = [
    'by its engine' => ["$make m (n INT) $merge", $fill],
    'like another' => ["$make m LIKE merged", $fill],
    'like a temporary one' => ["$make first (LIKE merged)", "$make m LIKE first", 'DROP TABLE first', $fill],
    'altered' => ["$make m (n INT)", "ALTER TABLE m $merge", $fill],
    'by default' => [
        'SET default_tmp_storage_engine = MRG_MyISAM', "$make m (n INT) UNION (item) INSERT_METHOD LAST", $fill,
    ],
    'renamed to hide a table' => [
        "$make m (n INT) $merge", 'ALTER TABLE m RENAME hidden', 'INSERT INTO hidden VALUES (1)',
    ],
    'by EXECUTE' => ["PREPARE p FROM '$make hidden (n INT) $merge'", 'EXECUTE p', 'INSERT INTO hidden VALUES (1)'],
    'by a procedure' => ['CALL make()', 'INSERT INTO hidden VALUES (1)'],
    'within a procedure' => ['CALL make_and_fill()'],
    'plain' => ["$make m (n INT, engine INT DEFAULT 1) ENGINE = `MEMORY`", 'INSERT INTO m (n) VALUES (1)'],
    'like a plain one' => ["$make m LIKE item", $fill],
    'from a union' => ["$make m SELECT 1 AS n UNION SELECT 2", $fill],
    'a real table beside it' => ["$make m (n INT) $merge", 'INSERT INTO hidden VALUES (1)'],
    'after it was dropped' => ["$make m (n INT) $merge", 'DROP TEMPORARY TABLE m', "$make m (n INT)", $fill],
];
foreach ($cases as $kind => $statements) {
    startCold();
    $db = $schema->database();
    $write = array_pop($statements);
    array_map($db->execute(...), $statements);
    $watch->warm();
    $db->execute($write);
    echo "$kind: ", $watch->invalidated(), "\n";
}
?>
--EXPECT--
by its engine: everything
like another: everything
like a temporary one: everything
altered: everything
by default: everything
renamed to hide a table: everything
by EXECUTE: everything
by a procedure: everything
within a procedure: everything
plain: nothing
like a plain one: nothing
from a union: nothing
a real table beside it: nothing
after it was dropped: nothing
