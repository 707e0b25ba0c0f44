--TEST--
Volatile views, MERGE and MEMORY tables, sequences, system schemas and temporary tables reach the database
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, Schema};

CacheServer::cluster(2);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE item (n INT) ENGINE = MyISAM;
    CREATE TABLE shadowed (n INT);
    CREATE TABLE merged (n INT) ENGINE = MERGE UNION = (item);
    CREATE TABLE heap (n INT) ENGINE = MEMORY;
    CREATE TABLE doubled (n INT, twice INT AS (n * 2) VIRTUAL);
    CREATE VIEW steady AS SELECT 'rand()', n FROM item;
    CREATE VIEW summed AS SELECT n, SUM(n) FROM item GROUP BY n WITH ROLLUP;
    CREATE VIEW lucky AS SELECT RAND() AS r FROM item;
    CREATE VIEW mine AS SELECT n FROM item WHERE CURRENT_USER LIKE 'a%';
    CREATE VIEW nested AS SELECT * FROM lucky;
    CREATE VIEW meta AS SELECT SCHEMA_NAME FROM information_schema.SCHEMATA
    SQL);
$db = $schema->database();
$isCached = function (string $table) use ($db, $schema): bool {
    $read = fn () => $db->query("SELECT * FROM $table");
    $read();

    return $schema->server->countDuring($read) === 0;
};

$tables = [
    'item', 'doubled', 'steady', 'summed', 'shadowed', 'lucky', 'mine', 'nested', 'meta', 'merged', 'heap',
    'mysql.db',
];
if ($schema->server->isMariaDb()) {
    $schema->sql('CREATE SEQUENCE numbers; CREATE TABLE aging (born INT, age INT AS (UNIX_TIMESTAMP() - born))');
    array_push($tables, 'numbers', 'aging');
}
echo implode(' ', array_filter($tables, $isCached)), "\n";

$db->execute('CREATE TEMPORARY TABLE shadowed (n INT)');
var_dump($isCached('shadowed'), $isCached('item'));

$db->execute('INSERT INTO item VALUES (1)');
$db->query('SELECT n FROM item');
$db->execute('UPDATE merged SET n = 2');
echo json_encode($db->query('SELECT n FROM item')), "\n";
?>
--EXPECT--
item doubled steady summed shadowed
bool(false)
bool(true)
[{"n":2}]
