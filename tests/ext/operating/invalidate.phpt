--TEST--
invalidate() drops the reads of the named tables, and invalidateAll() every read
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function SelectCache\{invalidate, invalidateAll};
use function Tests\{show, showError};

use const Tests\READ;

$schema = Fixture::schema();
$db = $schema->database();
$read = fn () => [$db->query(READ)[0]['qty'], $db->query('SELECT label FROM shelf WHERE id = 1')[0]['label']];
$read();
$schema->sql("UPDATE item, shelf SET qty = 6, label = 'west'");
show('unseen', $read());
show('one table', invalidate('other.shelf', ' `Test` . ITEM '), $read());
show('all', invalidateAll(), $read());
showError(fn () => invalidate('item'));
showError(fn () => invalidate('test.item', 7));

ini_set('error_log', '/dev/null');
array_map(fn ($server) => $server->kill(), Fixture::$servers);
show('with no server left', invalidateAll());
?>
--EXPECT--
unseen: [5,"north"]
one table: true [6,"north"]
all: true [6,"west"]
ArgumentException: "item" must name its schema, as in "shop.products"
TypeError: SelectCache\invalidate(): Argument #2 must be of type string, int given
with no server left: false
