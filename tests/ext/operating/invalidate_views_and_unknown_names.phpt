--TEST--
invalidate() reaches a view and its base tables, is false for a name that is no table, and needs no connection
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{Door, PhpProcess};
use Tests\Fixture;

use function SelectCache\{invalidate, lastQuery, memoize};
use function Tests\{logToFile, otherProcess, show, write};

use const Tests\READ;

logToFile();
$schema = Fixture::schema(<<<'SQL'
    CREATE VIEW stock AS SELECT id, qty FROM item;
    CREATE VIEW FirstStock AS SELECT qty FROM stock WHERE id = 1;
    CREATE USER blind IDENTIFIED BY 'secret';
    GRANT SELECT ON stock TO blind;
    SQL);
$db = $schema->database();
$qty = 5;
// After a write that the cache does not see: what invalidate() returns, and which reads show the write.
$try = function (callable $invalidate) use ($schema, $db, &$qty): array {
    $reads = [
        'table' => fn () => $db->queryValue(READ),
        'view' => fn () => $db->queryValue('SELECT qty FROM stock WHERE id = 1'),
        'outer view' => fn () => $db->queryValue('SELECT qty FROM FirstStock'),
        'memo' => fn () => memoize('qty', fn () => $db->queryValue('SELECT qty FROM FirstStock')),
        'another table' => fn () => $db->queryValue('SELECT shelf.label FROM shelf WHERE id = 1'),
    ];
    array_map(fn ($read) => $read(), $reads);
    $schema->sql(write(++$qty) . "; UPDATE shelf SET label = '$qty'");
    $result = $invalidate();

    return [$result, implode(', ', array_keys(array_filter($reads, fn ($read) => (int) $read() === $qty)))];
};
$in = fn (PhpProcess $script, string $name)
    => $try(fn () => $script->run('return SelectCache\invalidate($name)', ['name' => $name]));

$names = ['test.stock', 'test.FirstStock', 'TEST.firststock', 'test.ITEM', 'test.itme', 'tset.item'];
$byDoor = array_map(function (string $door) use ($schema, $names, $in) {
    $script = otherProcess($door, $schema->login());

    return array_combine($names, array_map(fn ($name) => $in($script, $name), $names));
}, Door::names());
foreach (array_unique($byDoor, SORT_REGULAR) as $results) {
    array_map(fn ($name) => show($name, ...$results[$name]), $names);
}
echo preg_replace('/^\[.*?\] /', '', file(ini_get('error_log'))[0]);
$db->query('SELECT qty FROM FirstStock');
show('tables', lastQuery()->tables);

$script = otherProcess('Database', $schema->login());
$script->run('SelectCache\invalidate("test.stock")');
$db->execute('CREATE OR REPLACE VIEW stock AS SELECT item.id, qty FROM item JOIN shelf ON shelf.id = shelf_id');
show('a view that has gained a table', ...$in($script, 'test.stock'));
$db->execute('CREATE OR REPLACE VIEW stock AS SELECT id, qty FROM item');
$alone = PhpProcess::start();
show('no connection, a table', ...$in($alone, 'test.item'));
show('no connection, a view', ...$in($alone, 'test.stock'));
show('a wrong password', ...$in(otherProcess('Database', [$schema->dsn, 'blind', 'wrong']), 'test.stock'));
show('hidden base tables', ...$in(otherProcess('Database', [$schema->dsn, 'blind', 'secret']), 'test.stock'));

// A connection that is not free is left alone.
$script = otherProcess('mysqli query', $schema->login());
foreach (['has arrived' => 1, 'is still arriving' => 1_000_000] as $case => $size) {
    $sql = "SELECT RAND(), REPEAT('x', $size) FROM item, shelf, item AS more";
    $script->run('$link = $door->connection; $rows = $link->query($sql, MYSQLI_USE_RESULT)', ['sql' => $sql]);
    show("amid a result that $case", $in($script, "test.unknown$size")[0], $script->run('return count([...$rows])'));
}
$script->run('$link->begin_transaction()');
show('in a transaction', ...$in($script, 'test.unknown2'));
$script->run('$link->commit(); $statement = $link->prepare("DO 1"); $link->close()');
show('closed', ...$in($script, 'test.unknown3'));
?>
--EXPECT--
test.stock: true "table, view, outer view, memo"
test.FirstStock: true "table, view, outer view, memo"
TEST.firststock: true "table, view, outer view, memo"
test.ITEM: true "table, view, outer view, memo"
test.itme: false ""
tset.item: false ""
selectcache: invalidate() was given test.itme, but no open connection sees such a table or view
tables: ["test.item"]
a view that has gained a table: true "table, view, outer view, memo, another table"
no connection, a table: true "table, view, outer view, memo"
no connection, a view: true "view, outer view, memo"
a wrong password: true "view, outer view, memo"
hidden base tables: true "table, view, outer view, memo, another table"
amid a result that has arrived: false 18
amid a result that is still arriving: true 18
in a transaction: true ""
closed: true ""
