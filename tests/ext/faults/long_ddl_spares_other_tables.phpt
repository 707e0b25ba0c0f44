--TEST--
A write to a table that is being altered costs no other table its hits, unless the DDL may lead it there
--SKIPIF--
<?php require __DIR__ . '/../precision/skip_without_log.inc'; ?>
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\{awaitHit, awaitStatement, awaitTableLock, otherProcess, show, write};

use const Tests\READ;

$statements = [
    'an index' => 'CREATE INDEX by_qty ON item (qty)',
    'a trigger' => "CREATE TRIGGER relabel AFTER UPDATE ON item FOR EACH ROW UPDATE shelf SET label = 'new'",
];
$schema = Fixture::schema();
foreach ($statements as $name => $ddl) {
    $db = $schema->database();
    $read = fn () => $db->queryValue('SELECT label FROM shelf WHERE id = 1');
    [$migrator, $writer] = [otherProcess('Database', $schema->login()), otherProcess('Database', $schema->login())];
    $writer->run('$door->execute($sql)', ['sql' => write(8)]);
    awaitHit($schema, $read);

    $schema->sql('BEGIN; ' . READ);
    $migrator->begin('$door->execute($sql)', ['sql' => $ddl]);
    awaitTableLock($schema);
    $writer->begin('$door->execute($sql)', ['sql' => write(9)]);
    awaitStatement($schema, write(9));
    $meanwhile = $schema->server->countDuring($read);
    $schema->sql('COMMIT');
    $migrator->finish();
    $writer->finish();
    show($name, $meanwhile === 0, $schema->server->countDuring($read) === 0, $read(), $db->queryValue(READ));
}
?>
--EXPECT--
an index: true true "north" 9
a trigger: false false "new" 9
