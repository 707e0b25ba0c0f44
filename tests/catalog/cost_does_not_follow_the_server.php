<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema};
use SelectCache\Database;

use function Tests\show;
use function Tests\Catalog\{startCold, tenant};

CacheServer::cluster(2);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE item (id INT PRIMARY KEY, qty INT);
    CREATE TABLE part (id INT, FOREIGN KEY (id) REFERENCES item (id) ON DELETE CASCADE);
    CREATE DATABASE far
    SQL);
$plain = tenant($schema, 'plain', 'far');
$cases = [
    'read' => [$plain, 'WITH c AS (SELECT i.qty FROM item i) SELECT c.qty FROM c'],
    'update' => [$plain, 'UPDATE item SET qty = 1'],
    'delete' => [$schema->login(), 'DELETE FROM item'],
];

// MariaDB opens the tables that it looks at, and MySQL reads their rows in its dictionary.
$costs = fn () => array_map(function (array $case) use ($schema) {
    startCold();
    $db = new Database(...$case[0]);
    $schema->sql('FLUSH TABLES');
    $work = fn () => array_sum(array_column($schema->sql(<<<'SQL'
        SHOW GLOBAL STATUS WHERE Variable_name IN ('Opened_table_definitions', 'Handler_read_key', 'Handler_read_next')
        SQL), 'Value'));
    $before = $work();
    $db->execute($case[1]);

    return $work() - $before;
}, $cases);

$costs();
$few = $costs();
$schema->sql(implode(';', array_map(
    fn (int $i) => 'CREATE TABLE ' . ($i % 2 ? 'far' : 'test') . ".t$i (id INT PRIMARY KEY) ENGINE = MyISAM",
    range(1, 100),
)));
foreach ($costs() as $name => $many) {
    show($name, $few[$name] > 0 && $many < $few[$name] + 25 ? 'the same' : "$few[$name], then $many");
}
?>
