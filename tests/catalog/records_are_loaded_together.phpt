--TEST--
Records that one statement lacks share their questions, and missing tables are asked for together
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema};

use function Tests\{errorOf, show, warm};
use function Tests\Catalog\startCold;

CacheServer::cluster(1);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE b LIKE a; CREATE TABLE c LIKE a; CREATE TABLE seen (id INT);
    INSERT INTO a VALUES (1); INSERT INTO b VALUES (1); INSERT INTO c VALUES (1);
    CREATE TRIGGER notes AFTER UPDATE ON b FOR EACH ROW INSERT INTO seen VALUES (NEW.id)
    SQL);
$db = $schema->database();
$sent = fn (callable $work) => preg_grep('/^Query/', $schema->server->commandsDuring($work));
$count = fn (string $pattern, array $statements) => count(preg_grep("/$pattern/", $statements));

$statements = $sent(fn () => $db->query('SELECT a.id FROM a, b, c'));
show('three tables: grants, descriptions', $count('SHOW GRANTS', $statements), $count('TRIGGERS', $statements));

$missing = array_map(fn (int $i) => "SELECT id FROM gone$i", range(1, 200));
array_splice($missing, 100, 0, ['SELECT id FROM b']);
startCold();
$db = $schema->database();
$statements = $sent(function () use ($db, $missing, &$error): void {
    $error = errorOf(fn () => $db->query(implode(' UNION ', $missing)));
});
// A wait for the cache server on a busy machine starts the batch over.
show('200 missing', $error, count($statements) < 50 ?: count($statements));
show('the one among them is known', $count('TRIGGERS', $sent(fn () => warm(fn () => $db->query('SELECT id FROM b')))));

// Each has its own rights, by the same grants: the trigger on b is hidden, and a has none.
$schema->sql("CREATE USER part IDENTIFIED BY 'secret'; GRANT SELECT, UPDATE ON test.* TO part");
$schema->sql('GRANT TRIGGER ON test.a TO part');
$part = new SelectCache\Database($schema->dsn, 'part', 'secret');
$part->query('SELECT a.id FROM a, b');
foreach (['a', 'b'] as $table) {
    warm(fn () => $db->query('SELECT COUNT(*) AS n FROM seen'));
    $part->execute("UPDATE $table SET id = id + 1");
    $selects = $schema->server->countDuring(function () use ($db, &$rows): void {
        $rows = $db->query('SELECT COUNT(*) AS n FROM seen');
    });
    show("after a write to $table", $rows[0]['n'], $selects === 0 ? 'hit' : 'miss');
}
?>
--EXPECT--
three tables: grants, descriptions: 1 3
200 missing: 1146 true
the one among them is known: 0
after a write to a: 0 "hit"
after a write to b: 1 "miss"
