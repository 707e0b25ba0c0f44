--TEST--
invalidate() drops the reads of the named tables, and invalidateAll() every read
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function SelectCache\{invalidate, invalidateAll};
use function Tests\{show, showError};

use const Tests\READ;

$schema = Fixture::schema('CREATE DATABASE `my-other`; CREATE TABLE `my-other`.`shelf, 2.0` (id INT);');
$db = $schema->database();
$read = fn () => [$db->query(READ)[0]['qty'], $db->query('SELECT label FROM shelf WHERE id = 1')[0]['label']];
$read();
$schema->sql("UPDATE item, shelf SET qty = 6, label = 'west'");
show('unseen', $read());
show('one table', invalidate('my-other.`shelf, 2.0`', ' `Test` . ITEM '), $read());
show('all', invalidateAll(), $read());
foreach (['item', 'test.item, test.shelf', 'test.*', '"test"."item"', 'test.item.qty', '`test.item'] as $name) {
    showError(fn () => invalidate($name));
}
showError(fn () => invalidate('test.item', 7));

ini_set('error_log', '/dev/null');
array_map(fn ($server) => $server->kill(), Fixture::$servers);
show('with no server left', invalidateAll());
?>
--EXPECTF--
unseen: [5,"north"]
one table: true [6,"north"]
all: true [6,"west"]
ArgumentException: "item" must name its schema, as in "shop.products"
ArgumentException: "test.item, test.shelf" must name one table, without wildcards, and with no quotes but backticks
ArgumentException: "test.*" must name one table, %s
ArgumentException: ""test"."item"" must name one table, %s
ArgumentException: "test.item.qty" must name one table, %s
ArgumentException: "`test.item" must name one table, %s
TypeError: SelectCache\invalidate(): Argument #2 must be of type string, int given
with no server left: false
