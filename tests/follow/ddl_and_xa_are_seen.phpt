--TEST--
DDL reaches the catalogs of follower and readers, and an XA commit is seen when it happens
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{Following, PhpProcess, Time, Watch};

Time::control();
$following = new Following(<<<'SQL'
    CREATE TABLE item (id INT PRIMARY KEY); CREATE TABLE part (id INT); CREATE TABLE bystander (n INT);
    INSERT INTO item VALUES (1), (2), (3);
    INSERT INTO part VALUES (2), (3)
    SQL, ['gtid-mode=ON', 'enforce-gtid-consistency=ON']);
$watch = new Watch($following->servers, $following->schema, ['item', 'part', 'bystander']);
$report = fn (string $sql) => print($following->invalidatedBy($watch, $sql) . "\n");

$report('DELETE FROM item WHERE id = 1');
$report('ALTER TABLE part ADD FOREIGN KEY (id) REFERENCES item (id) ON DELETE CASCADE');
$report('DELETE FROM item WHERE id = 2');

$outsider = PhpProcess::withoutExtension();
$outsider->run('($pdo = new PDO(...$login))->exec($sql)', [
    'login' => $following->schema->login(),
    'sql' => "XA START 'a'; INSERT INTO item VALUES (4); XA END 'a'; XA PREPARE 'a'",
]);
$following->catchUp();
$watch->warm();
$outsider->run('$pdo->exec("XA COMMIT \'a\'")');
$following->catchUp();
echo $watch->invalidated(), "\n";
?>
--EXPECT--
item
item part
item part
everything
