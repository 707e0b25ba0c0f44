--TEST--
A statement's triggers are not lost to DDL that follows it, and a table that was seen to have none spares the rest
--SKIPIF--
<?php
require __DIR__ . '/../../harness/autoload.php';
echo Harness\Programs::usesStockMemcached() ? 'skip stock memcached keeps no log' : '';
?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{Following, Time};

Time::control();
$trigger = fn (string $name, string $table, string $target = 'audit') =>
    "TRIGGER on_$name AFTER INSERT ON $table FOR EACH ROW INSERT INTO $target VALUES (1)";
$following = new Following(<<<SQL
    CREATE TABLE bystander (n INT); INSERT INTO bystander VALUES (1); CREATE TABLE audit (n INT);
    CREATE TABLE live (n INT PRIMARY KEY); CREATE TABLE source (n INT); INSERT INTO source VALUES (7);
    CREATE TABLE direct (n INT); CREATE {$trigger('direct', 'direct')};
    CREATE TABLE near (n INT); CREATE TABLE far (n INT); CREATE TABLE idle (n INT); CREATE TABLE calm (n INT);
    CREATE {$trigger('near', 'near', 'far')}; CREATE {$trigger('far', 'far')};
    CREATE {$trigger('idle', 'idle')}; CREATE TABLE replaced (n INT); CREATE {$trigger('replaced', 'replaced')};
    CREATE TABLE late (n INT); CREATE {$trigger('late', 'late')};
    CREATE FUNCTION audited() RETURNS INT DETERMINISTIC BEGIN INSERT INTO audit VALUES (1); RETURN 9; END;
    CREATE FUNCTION unmet() RETURNS INT DETERMINISTIC BEGIN INSERT INTO audit VALUES (1); RETURN 9; END;
    CREATE VIEW auditing AS SELECT audited() AS n
    SQL, ['binlog-format=STATEMENT']);
$sql = $following->schema->sql(...);
$version = $sql('SELECT VERSION() AS v')[0]['v'];
$isMariadb = str_contains($version, 'MariaDB');
// Where cascades can fire triggers, only inserts are spared.
$edits = $isMariadb || version_compare($version, '9.6', '<')
    ? 'UPDATE next SET n = 3 WHERE n = 1; DELETE FROM next WHERE n = 2' : 'DO 0';
$swap = fn (string $fill) =>
    "CREATE TABLE next LIKE live; $fill; RENAME TABLE live TO old, next TO live; DROP TABLE old";

// Statements, and the tables whose rows they change.
$cases = [
    'a dropped trigger' => ['INSERT INTO direct VALUES (1); DROP TRIGGER on_direct', ['audit']],
    "a trigger's trigger" => ['INSERT INTO near VALUES (1); /*!50032 drop trigger if exists test.on_far */', ['audit']],
    'a replaced trigger' => [
        'INSERT INTO replaced VALUES (1);' . ($isMariadb ? 'CREATE OR REPLACE ' : 'DROP TRIGGER on_replaced; CREATE ')
            . $trigger('replaced', 'replaced', 'far'),
        ['audit'],
    ],
    'a trigger dropped after no write' => ['DROP TRIGGER on_idle', []],
    'a new trigger' => ["INSERT INTO calm VALUES (1); CREATE {$trigger('idle', 'idle')}", []],
    'a swap' => [$swap("INSERT INTO next VALUES (1), (2); $edits"), ['live']],
    'a swap from a query' => [$swap('INSERT INTO next SELECT n FROM source'), ['live']],
    'a swap with a trigger' => [
        $swap("CREATE {$trigger('brief', 'next')}; INSERT INTO next VALUES (4); DROP TRIGGER on_brief"),
        ['live', 'audit'],
    ],
    'a swap from a view that writes' => [$swap('INSERT INTO next SELECT n FROM auditing'), ['live', 'audit']],
    'a swap from a function that is gone' => [
        $swap('INSERT INTO next VALUES (unmet() + 1)') . '; DROP FUNCTION unmet',
        ['live', 'audit'],
    ],
];
$show = function (string $name, array $changed, callable $write) use ($following): void {
    $tables = [...$changed, 'bystander'];
    $reads = array_combine($tables, array_map(fn ($table) => "SELECT * FROM $table", $tables));
    echo "$name: ", http_build_query($following->outcomes($reads, $write), '', ' '), "\n";
};
foreach ($cases as $name => [$statements, $changed]) {
    $show($name, $changed, function () use ($following, $sql, $statements): void {
        $following->follower->pause();
        $sql($statements);
        $following->follower->resume();
    });
}

// The stream stands still at each DDL, so the write is resolved long before the drop is read.
$show('a trigger dropped much later', ['audit'], function () use ($following, $sql): void {
    $following->follower->pause();
    $sql('INSERT INTO late VALUES (1);' . str_repeat('CREATE TABLE filler (n INT); DROP TABLE filler;', 100));
    $sql('DROP TRIGGER on_late');
    $following->follower->resume();
});
?>
--EXPECT--
a dropped trigger: audit=miss bystander=miss
a trigger's trigger: audit=miss bystander=miss
a replaced trigger: audit=miss bystander=miss
a trigger dropped after no write: bystander=hit
a new trigger: bystander=hit
a swap: live=miss bystander=hit
a swap from a query: live=miss bystander=hit
a swap with a trigger: live=miss audit=miss bystander=miss
a swap from a view that writes: live=miss audit=miss bystander=hit
a swap from a function that is gone: live=miss audit=miss bystander=miss
a trigger dropped much later: audit=miss bystander=miss
