--TEST--
By default, a write through PDO or mysqli invalidates what Database has read, and their own reads are not cached
--EXTENSIONS--
mysqli
pdo_mysql
--FILE--
<?php
require __DIR__ . '/../ext/fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\{show, warm, write};

use const Tests\READ;

$schema = Fixture::schema();
$db = $schema->database();
foreach (array_slice(Door::NAMES, 1) as $index => $name) {
    $door = Door::open($name, $schema->login());
    warm(fn () => $db->queryValue(READ));
    $door->execute(write(100 + $index));
    $door->value(READ);
    show($name, $db->queryValue(READ), $schema->server->countDuring(fn () => $door->value(READ)));
}
?>
--EXPECT--
PDO emulated: 100 1
PDO native: 101 1
mysqli query: 102 1
mysqli prepared: 103 1
