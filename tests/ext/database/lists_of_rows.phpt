--TEST--
A list of rows fills VALUES or the IN after a tuple, and is refused anywhere else
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\{show, showError, warm};

$db = Fixture::schema()->database();
$insert = 'INSERT INTO shelf (id, label) VALUES ?';
$labels = fn () => $db->queryColumn('SELECT label FROM shelf WHERE id > 2 ORDER BY id');
$third = fn () => $db->queryValue('SELECT label FROM shelf WHERE id = ?', [3]);
show('before', warm($labels), warm($third));
show('inserted', $db->execute($insert, [[[3, "'),(9,'\\"], [4, null]]]), $labels(), $third());
$rows = ['a' => ['id' => 3, 'label' => 'east'], 'b' => ['id' => 5, 'label' => 'west']];
warm($third);
$upsert = 'INSERT INTO shelf VALUES :rows ON DUPLICATE KEY UPDATE label = :label';
$db->execute($upsert, ['rows' => $rows, 'label' => 'x']);
show('upserted', $labels(), $third());

$ids = fn (string $condition, mixed ...$values)
    => $db->queryColumn("SELECT id FROM item WHERE $condition ORDER BY id", $values);
$pairs = fn () => $ids('(shelf_id, qty) IN (?) AND id > ?', [[1, 5], [2, 7], [2, 8], [1, 1]], 0);
show('tuples', warm($pairs));
$db->execute('UPDATE item SET qty = ? WHERE (id, shelf_id) IN (?)', [1, [[2, 1]]]);
show('after a write', $pairs());
$pairs = '(shelf_id, qty) IN (?)';
show('the same values in other rows', $ids($pairs, [[1, 5]]), $ids($pairs, [[5, 1]]));
show('NOT IN', $ids('ROW(id, IF(qty, 1, 0), shelf_id) NOT IN (?)', [[1, 1, 1]]));
show('no tuples', $ids('(shelf_id, qty) IN (?)', []), $ids('id > 1 AND (id, (qty), 3) NOT IN (?)', []));
show('no tuple', $ids('IFNULL(qty, 0) NOT IN (?)', []), $ids('(SELECT MAX(s.id) FROM shelf s, shelf t) IN (?)', []));

$reordered = [$rows['a'], array_reverse($rows['b'])];
foreach ([[], [3, 'a'], [[6, 'a'], [7]], [[6, 'a'], 7], [[]], [[6, ['a']]], $reordered] as $bad) {
    showError(fn () => $db->execute($insert, [$bad]));
}
showError(fn () => $db->execute('INSERT INTO shelf VALUES (?)', [[[6, 'a']]]));
showError(fn () => $ids('id IN (?)', [1, [2]]));
showError(fn () => $ids('(id, qty) IN (?)', [[1, 2, 3]]));
showError(fn () => $ids('LEAST(id, qty) IN (?)', [[1, 2]]));
?>
--EXPECT--
before: [] null
inserted: 2 ["'),(9,'\\",null] "'),(9,'\\"
upserted: ["x",null,"west"] "x"
tuples: [1,3]
after a write: [1,2,3]
the same values in other rows: [1] []
NOT IN: [2,3]
no tuples: [] [2,3]
no tuple: [1,2,3] []
ArgumentException: VALUES takes a list of at least one row, such as [[1, 'a'], [2, 'b']]
ArgumentException: VALUES takes a list of at least one row, such as [[1, 'a'], [2, 'b']]
ArgumentException: Each row must be an array with the same keys, in the same order, and not empty
ArgumentException: Each row must be an array with the same keys, in the same order, and not empty
ArgumentException: Each row must be an array with the same keys, in the same order, and not empty
ArgumentException: An array within a row or among values cannot be a parameter
ArgumentException: Each row must be an array with the same keys, in the same order, and not empty
ArgumentException: An array can stand only for the whole list of IN (?), or in VALUES ?
ArgumentException: An array within a row or among values cannot be a parameter
ArgumentException: The tuple before IN has 2 columns, but each row has 3
ArgumentException: A list of rows needs a tuple before IN, as in (a, b) IN (?)
