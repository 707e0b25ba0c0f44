--TEST--
A statement that writes a temporary table with the name of a real one invalidates what it changed
--SKIPIF--
<?php
require __DIR__ . '/../../harness/autoload.php';
echo Harness\Programs::usesStockMemcached() ? 'skip stock memcached keeps no log' : '';
?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{Following, Time};

Time::control();
$merge = '(n INT) ENGINE = MERGE UNION = (under) INSERT_METHOD = LAST';
$following = new Following(<<<'SQL'
    CREATE TABLE bystander (n INT); CREATE TABLE under (n INT) ENGINE = MyISAM;
    CREATE TABLE hidden (n INT); CREATE TABLE audited (n INT) ENGINE = MyISAM; CREATE TABLE item (n INT);
    CREATE TRIGGER audited AFTER INSERT ON audited FOR EACH ROW INSERT INTO hidden VALUES (1)
    SQL, ['binlog-format=STATEMENT']);
$sql = $following->schema->sql(...);

// This follower never reads of the first temporary table.
$sql("CREATE TEMPORARY TABLE hidden $merge");
$following->follower->process->stop();
$following->follower = $following->startFollower();
$sql("CREATE TABLE recent (n INT); CREATE TEMPORARY TABLE recent $merge");

foreach (
    [
        'INSERT INTO hidden VALUES (1)',
        'UPDATE hidden SET n = 2',
        'INSERT INTO audited VALUES (1)',
        'DELETE FROM recent WHERE n = 2',
        'TRUNCATE hidden',
        'INSERT INTO item VALUES (1)',
        'CREATE TEMPORARY TABLE brief (n INT); DROP TEMPORARY TABLE brief',
    ] as $statement
) {
    $reads = ['under' => 'SELECT * FROM under', 'bystander' => 'SELECT * FROM bystander'];
    echo "$statement: ", http_build_query($following->outcomes($reads, fn () => $sql($statement)), '', ' '), "\n";
}
?>
--EXPECT--
INSERT INTO hidden VALUES (1): under=miss bystander=hit
UPDATE hidden SET n = 2: under=miss bystander=hit
INSERT INTO audited VALUES (1): under=miss bystander=hit
DELETE FROM recent WHERE n = 2: under=miss bystander=hit
TRUNCATE hidden: under=miss bystander=hit
INSERT INTO item VALUES (1): under=hit bystander=hit
CREATE TEMPORARY TABLE brief (n INT); DROP TEMPORARY TABLE brief: under=hit bystander=hit
