--TEST--
queryRow(), queryValue() and queryColumn() give what PDO gives, share query()'s entries, and can be mocked
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use SelectCache\{Database, DatabaseInterface};
use Tests\Fixture;

use function Tests\{expect, show, showError, warm};

$schema = Fixture::schema();
$db = $schema->database();
$pdo = $schema->pdo();
$reads = [
    'SELECT id, qty FROM item ORDER BY id',
    'SELECT label, id FROM shelf ORDER BY id',
    'SELECT qty / 2e0 AS half FROM item ORDER BY id',
    'SELECT updated_at FROM item',
    'SELECT item.id, shelf.id FROM item JOIN shelf ON shelf.id = shelf_id ORDER BY item.id DESC',
    'SELECT id FROM item WHERE id = 99',
];
foreach ($reads as $sql) {
    $column = $pdo->query($sql)->fetchAll(PDO::FETCH_COLUMN);
    $row = $pdo->query($sql)->fetch(PDO::FETCH_ASSOC) ?: null;
    foreach (['queryRow' => $row, 'queryValue' => $column[0] ?? null, 'queryColumn' => $column] as $method => $right) {
        SelectCache\invalidate('test.item', 'test.shelf');
        foreach ([1, 2, 3] as $round) {
            expect($right, $db->$method($sql), "$method, round $round, of $sql");
        }
    }
}
show('reads compared', count($reads));

$sql = 'SELECT qty FROM item WHERE shelf_id = ? ORDER BY id';
warm(fn () => $db->query($sql, [1]));
$all = fn ()
    => show('hits', $db->queryRow($sql, [1]), $db->queryValue($sql, [1], ttl: 60), $db->queryColumn($sql, [1]));
show('SELECTs', $schema->server->countDuring($all));
$row = $db->queryRow($sql, [1]);
$row['qty']++;
show('a changed row is a copy', $db->queryRow($sql, [1]));
show('a write', $db->queryRow('UPDATE item SET qty = 6'), $db->queryValue('DO 1'), $db->queryColumn('DO 1'));
$all();
showError(fn () => $db->queryValue($sql));
showError(fn () => $db->queryColumn($sql, [1], ttl: 0));

show('an instance', $db instanceof DatabaseInterface);
$missing = array_diff(get_class_methods(Database::class), get_class_methods(DatabaseInterface::class));
show('not in the interface', $missing);
?>
--EXPECT--
reads compared: 6
hits: {"qty":5} 5 [5,0]
SELECTs: 0
a changed row is a copy: {"qty":5}
a write: null null []
hits: {"qty":6} 6 [6,6]
ArgumentException: The statement has more placeholders than the 0 given
ArgumentException: ttl must be from 1 to 2592000 seconds (30 days), not 0
an instance: true
not in the interface: ["__construct"]
