--TEST--
A lock on the catalog, DDL and a heartbeat spare other tables, and a catalog ahead of the binlog loses no cascade
--SKIPIF--
<?php
require __DIR__ . '/../../harness/autoload.php';
echo Harness\Programs::usesStockMemcached() ? 'skip stock memcached keeps no log' : '';
?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{Following, PhpProcess, Time, Wait};

Time::control();
$following = new Following(<<<'SQL'
    CREATE TABLE item (qty INT); CREATE TABLE other (n INT); CREATE TABLE mysql.heartbeat (n INT);
    CREATE TABLE parent (id INT PRIMARY KEY);
    CREATE TABLE child (id INT PRIMARY KEY, CONSTRAINT link FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE);
    CREATE TABLE grandchild (id INT, FOREIGN KEY (id) REFERENCES child (id) ON DELETE CASCADE);
    INSERT INTO item VALUES (0); INSERT INTO other VALUES (0);
    INSERT INTO parent VALUES (1); INSERT INTO child VALUES (1); INSERT INTO grandchild VALUES (1)
    SQL);
$sql = $following->schema->sql(...);
$reads = ['other' => 'SELECT * FROM other', 'grandchild' => 'SELECT * FROM grandchild'];

echo 'a heartbeat and DDL: ', json_encode($following->outcomes($reads, fn () => $sql(
    'INSERT INTO mysql.heartbeat VALUES (1); ALTER TABLE other ADD x INT; CREATE TABLE fresh (n INT)',
))), "\n";

echo 'a cascade whose key is gone when it is read: ', $following->outcomes($reads, function () use ($following, $sql) {
    $following->follower->pause();
    $sql('DELETE FROM parent; ALTER TABLE child DROP FOREIGN KEY link');
    $following->follower->resume();
})['grandchild'], "\n";

echo 'a first write during a slow DDL: ';
$sql("DO GET_LOCK('gate', 0)");
$slow = PhpProcess::withoutExtension();
$slow->begin(
    '(new PDO(...$login))->exec("CREATE TABLE slow AS SELECT GET_LOCK(\'gate\', 600) AS n");',
    ['login' => $following->schema->login()],
);
Wait::until(fn () => in_array('User lock', array_column($sql('SHOW PROCESSLIST'), 'State')), 'the DDL to wait');
$following->expectToSee(1);
$following->catchUp();
$sql("DO RELEASE_LOCK('gate')");
$slow->finish();
echo 'gaps: ', substr_count($following->follower->process->output(), 'trying again'), "\n";
?>
--EXPECT--
a heartbeat and DDL: {"other":"miss","grandchild":"hit"}
a cascade whose key is gone when it is read: miss
a first write during a slow DDL: 1
gaps: 0
