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
    show('ids', warm($schema, fn () => $find->execute() ? $find->get_result()->fetch_all() : null));
}
// The last two are the same eight bytes.
foreach ([['ss', 'x', 'yz'], ['ss', 'xy', 'z'], ['is', 0x3ff8000000000000, ''], ['ds', 1.5, '']] as $bound) {
    show('values', warm($schema, fn () => $echo(...$bound)));
}
?>
--EXPECT--
ids: [[2]]
ids: [[1]]
ids: []
values: ["x","yz"]
values: ["xy","z"]
values: [4609434218613702656,""]
values: [1.5,""]
