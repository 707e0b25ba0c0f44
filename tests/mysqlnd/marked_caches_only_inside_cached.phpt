--TEST--
In marked mode only reads inside cached() are cached, and every write ticks
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=marked
--FILE--
<?php

require __DIR__ . '/door.inc';

use function SelectCache\{cached, uncached};
use function Tests\{awaitHit, show};

$schema = items();
$pdo = $schema->pdo(NATIVE);
$read = fn () => value($pdo);
$selects = fn (callable $work) => $schema->server->countDuring($work);

show('inside', awaitHit($schema, fn () => cached($read)));
show('outside', $selects($read));
show('uncached inside', $selects(fn () => cached(fn () => uncached($read))));

$statement = $pdo->prepare('SELECT qty FROM item WHERE id = ?');
$execute = fn () => [$statement->execute([3]), $statement->fetchColumn()];
show('prepared outside', awaitHit($schema, fn () => cached($execute)));

$pdo->exec('UPDATE item SET qty = 6 WHERE id = 1');
show('after a write outside', cached($read));
?>
--EXPECT--
inside: 5
outside: 1
uncached inside: 1
prepared outside: [true,7]
after a write outside: 6
