--TEST--
A connection's own rows reach nobody else when its state changed among several statements
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\show;

use const Tests\{READ, WRITE};

$schema = Fixture::schema();
$compare = function (string $label, string ...$texts) use ($schema) {
    $db = $schema->database(['multiStatements' => true]);
    array_map($db->execute(...), $texts);
    SelectCache\invalidateAll();
    show($label, $db->query(READ)[0]['qty'], $schema->database(['multiStatements' => true])->query(READ)[0]['qty']);
};

$compare('renamed', 'CREATE TEMPORARY TABLE draft SELECT 1 AS id, 99 AS qty', 'ALTER TABLE draft RENAME TO item; DO 1');

$writer = $schema->database();
array_map($writer->execute(...), ['BEGIN', WRITE]);
$compare('dirty', 'SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED; SET @a = 1');
?>
--EXPECT--
renamed: 99 5
dirty: 6 5
