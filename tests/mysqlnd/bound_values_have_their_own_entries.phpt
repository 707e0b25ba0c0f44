--TEST--
Bound values and their types tell entries apart
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';

use function Tests\{awaitHit, show};

$schema = items();
$link = $schema->mysqli();
$find = $link->prepare('SELECT id FROM item WHERE shelf_id = ? AND qty = ?');
$find->bind_param('ii', $shelf, $qty);
$echo = function (string $types, ...$values) use ($link) {
    $statement = $link->prepare('SELECT ?, ? FROM item WHERE id = 1');
    $statement->bind_param($types, ...$values);
    $statement->execute();

    return $statement->get_result()->fetch_row();
};

foreach ([[1, 0], [1, 5], [1, null]] as [$shelf, $qty]) {
    show('ids', awaitHit($schema, fn () => $find->execute() ? $find->get_result()->fetch_all() : null));
}
// The last two are the same eight bytes.
foreach ([['ss', 'x', 'yz'], ['ss', 'xy', 'z'], ['is', 0x3ff8000000000000, ''], ['ds', 1.5, '']] as $bound) {
    show('values', awaitHit($schema, fn () => $echo(...$bound)));
}

// After a number, MySQL takes the same statement's strings for numbers too. A new statement must not get those rows.
$sql = "SELECT COUNT(*) FROM (SELECT '1' AS code UNION SELECT '01') codes, shelf WHERE id = 1 AND code = ?";
$count = function (mysqli_stmt $statement, string $type, $code) {
    $statement->bind_param($type, $code);
    $statement->execute();

    return $statement->get_result()->fetch_column();
};
$count($reused = $link->prepare($sql), 'i', 5);
$count($reused, 's', '1');
$countString = fn () => $count($link->prepare($sql), 's', '1');
show('after a number', SelectCache\lastQuery()->reason, awaitHit($schema, $countString));
$count($reused = $link->prepare($sql), 's', '1');
show('after a string', awaitHit($schema, fn () => $count($reused, 'i', 1)));
?>
--EXPECT--
ids: [[2]]
ids: [[1]]
ids: []
values: ["x","yz"]
values: ["xy","z"]
values: [4609434218613702656,""]
values: [1.5,""]
after a number: "a parameter had another type in an earlier execution" 1
after a string: 2
