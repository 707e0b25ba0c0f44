--TEST--
Floats, false and null come back from another process as they went in
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\PhpProcess;
use SelectCache\Cache;
use Tests\Fixture;

use function SelectCache\lastQuery;
use function Tests\show;

$schema = Fixture::schema();
$values = [2.5, -2.5, -0.0, 8, '8', '', false, null];
$sql = "SELECT 2.5e0 AS a, -2.5e0 AS b, 8 AS c, '8' AS d, '' AS e, NULL AS f FROM shelf WHERE id = 1";
PhpProcess::start()->run(<<<'PHP'
    foreach ($values as $index => $value) {
        (new SelectCache\Cache())->set("value$index", $value);
    }
    $db = new SelectCache\Database(...$login);
    $db->query($sql);
    SelectCache\invalidate('test.item');
    PHP, ['values' => $values, 'login' => $schema->login(), 'sql' => $sql]);

show('values', array_map(fn ($index) => (new Cache())->get("value$index", 'miss'), range(0, count($values))));
show('row', $schema->database()->query($sql), lastQuery()->outcome);
?>
--EXPECT--
values: [2.5,-2.5,-0.0,8,"8","",false,null,"miss"]
row: [{"a":2.5,"b":-2.5,"c":8,"d":"8","e":"","f":null}] "hit"
