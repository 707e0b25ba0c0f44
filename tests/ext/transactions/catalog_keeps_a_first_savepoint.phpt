--TEST--
With autocommit off, loading the catalog keeps a savepoint that came before any other statement
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\{doors, show};

$schema = Fixture::schema();
foreach (['Database', 'PDO emulated', 'mysqli query'] as $index => $name) {
    $schema->sql("CREATE TABLE unmet$index AS SELECT * FROM item");
    $steps = ['SET autocommit = 0', 'SAVEPOINT a', "UPDATE unmet$index SET qty = 9", 'ROLLBACK TO a', 'COMMIT'];
    array_map(doors($schema)[$name]->query(...), $steps);
    show($name, $schema->sql("SELECT qty FROM unmet$index WHERE id = 1")[0]['qty']);
}
?>
--EXPECT--
Database: 5
PDO emulated: 5
mysqli query: 5
