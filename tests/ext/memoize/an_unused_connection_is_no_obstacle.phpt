--TEST--
A value is memoized beside a Database that is never used and a link that has died, and the first is not connected
--EXTENSIONS--
pdo_mysql
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Time;
use Tests\Fixture;

use function SelectCache\{lastMemo, memoize};
use function Tests\show;

use const Tests\READ;

Time::control();
$schema = Fixture::schema("CREATE USER reports IDENTIFIED BY 'secret'; GRANT SELECT ON test.* TO reports");
$db = $schema->database();
$db->query(READ);
$memo = fn () => memoize('qty', fn () => $db->queryValue(READ)) . ' ' . lastMemo()->outcome->name;

$unused = new SelectCache\Database($schema->dsn, 'reports', 'secret');
show('connections', $schema->server->countDuring(fn () => show('unused', $memo(), $memo()), 'Connections'));

$pdo = $schema->pdo();
$schema->sql('KILL ' . $pdo->query('SELECT CONNECTION_ID()')->fetchColumn());
Time::advance(1.1);
show('dead', $memo(), $memo());
?>
--EXPECT--
unused: "5 Miss" "5 Hit"
connections: 0
dead: "5 Miss" "5 Hit"
