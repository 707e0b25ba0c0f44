--TEST--
The same query gets each schema's own rows after USE or select_db()
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\{errorOf, show};

use const Tests\READ;

Fixture::schema('UPDATE item SET qty = 50', 'tenant');
Fixture::eachDoor(function (Fixture $test, Door $door) {
    show('own', $test->warm());
    $door->execute('USE tenant');
    show('after USE', $door->value(READ), $test->warm());
    show('after a failed USE', errorOf(fn () => $door->execute('USE absent')), $door->value(READ));
    $door->execute("USE `{$test->schema->name}`");
    show('back', $door->value(READ));
    $door->connection instanceof mysqli ? $door->connection->select_db('tenant') : $door->execute('use tenant');
    $door->execute("UPDATE {$test->schema->name}.item SET qty = 6");
    show('after a write across schemas', $door->value(READ), $test->elsewhere(READ));
});
?>
--EXPECT--
own: 5
after USE: 50 50
after a failed USE: 1049 50
back: 5
after a write across schemas: 50 6
