--TEST--
invalidate() leaves warnings and counts as they were, and the table that restores a count does not stay
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\{errorOf, show};

const CODE = <<<'SQL'
    CREATE TABLE one (n INT); CREATE TABLE two (n INT); CREATE TABLE three (n INT); CREATE TABLE log (n INT);
    CREATE PROCEDURE finds() SELECT SQL_CALC_FOUND_ROWS qty INTO @qty FROM item LIMIT 1;
    CREATE PROCEDURE logs() INSERT INTO log VALUES (ROW_COUNT());
    CREATE PROCEDURE logs_too() INSERT INTO log VALUES (ROW_COUNT());
    SQL;

// Each has only its own connection open, so that invalidate() can use no other.
foreach (['Database', 'PDO emulated', 'mysqli query'] as $index => $name) {
    $schema = Fixture::schema(CODE, "test$index");
    $door = Door::open($name, $schema->login());
    $after = function (string $sql, string $table, string $question) use ($door, $schema): array {
        errorOf(fn () => $door->execute($sql));
        SelectCache\invalidate("$schema->name.$table");

        return array_values($door->query($question)[0] ?? [null, null]);
    };
    $seen = [
        $after('INSERT IGNORE INTO shelf VALUES (1, NULL)', 'one', 'SHOW WARNINGS')[1],
        $after('UPDATE item SET qty = qty + 1', 'two', 'SELECT ROW_COUNT()')[0],
        $after('CALL finds()', 'three', 'SELECT FOUND_ROWS()')[0],
    ];
    array_map($door->execute(...), ['UPDATE item SET qty = qty + 1', 'CALL logs()']);
    $seen[] = count($door->query('SHOW TABLES'));
    $seen[] = errorOf(fn () => $door->query('SELECT * FROM selectcache_row_count'));
    array_map($door->execute(...), ['BEGIN', 'UPDATE item SET qty = qty + 1', 'CALL logs_too()']);
    $seen[] = $door->value('SELECT GROUP_CONCAT(n) FROM log');
    $door->execute('ROLLBACK');
    show($name, ...$seen, ...[$door->query('SHOW WARNINGS')]);
    unset($door, $after);
}
?>
--EXPECT--
Database: 1062 3 3 6 1146 "3,3" []
PDO emulated: 1062 3 3 6 1146 "3,3" []
mysqli query: 1062 3 3 6 1146 "3,3" []
