--TEST--
What code returns after catching a database's error is not kept, and nor is what it read through a HANDLER
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function SelectCache\{lastMemo, memoize};
use function Tests\{errorOf, show};

use const Tests\READ;

$schema = Fixture::schema();
$pdo = $schema->pdo([PDO::ATTR_EMULATE_PREPARES => false]);
$mysqli = $schema->mysqli();
$mysqli->query('HANDLER item OPEN');
$cases = [
    'a prepared read' => fn () => $pdo->query(READ)->fetchAll(),
    'a login' => fn () => new PDO($schema->dsn, $schema->user, 'wrong'),
    'a prepare' => fn () => $pdo->prepare('SELECT * FROM missing'),
    'a setting' => fn () => $mysqli->query("SET time_zone = 'nowhere'"),
    'a handler' => fn () => $mysqli->query('HANDLER item READ FIRST'),
];
foreach ($cases as $name => $work) {
    show($name, memoize($name, fn () => errorOf($work)), lastMemo()->reason, memoize($name, fn () => 'again'));
}
?>
--EXPECT--
a prepared read: 0 "not in the cache" 0
a login: 1045 "not stored: something inside it failed: a login" "again"
a prepare: 1146 "not stored: something inside it failed: a statement" "again"
a setting: 1298 "not stored: something inside it failed: a statement" "again"
a handler: 0 "not stored: a statement inside it was not cached: it is a HANDLER statement" "again"
