--TEST--
SHOW COLUMNS, SHOW TABLES and DESCRIBE are cached until any DDL, and not by writes
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\{show, warm};

const SHOWS = ['SHOW FULL COLUMNS FROM shelf', 'DESCRIBE shelf', "SHOW TABLES LIKE 's%'"];

Fixture::eachDoor(function (Fixture $fixture, Door $door) {
    $counts = fn () => array_map(fn (string $sql) => count($door->query($sql)), SHOWS);
    $sent = fn () => array_sum(array_map(
        fn (string $counter) => $fixture->schema->server->countDuring($counts, $counter),
        ['Com_show_fields', 'Com_show_tables'],
    ));
    array_map(fn (string $sql) => warm(fn () => $door->query($sql)), SHOWS);
    $door->execute("INSERT INTO shelf VALUES (3, 'east')");
    show('after a write', $sent(), $counts());

    $fixture->elsewhere('ALTER TABLE shelf ADD height INT');
    show('a column', $counts());
    $fixture->elsewhere('CREATE VIEW shelves AS SELECT 1');
    show('a view', $counts());
    $door->execute('CREATE TEMPORARY TABLE shelf (id INT)');
    show('a temporary table', count($door->query(SHOWS[1])), count($fixture->open()->query(SHOWS[1])));

    $other = $fixture->open();
    $isThere = fn () => count($other->query("SHOW TABLES LIKE 'later'"));
    $isThere();
    $fixture->schema->sql('CREATE TABLE later (id INT)');
    show('a table that is waited for', $isThere());
});
?>
--EXPECT--
after a write: 0 [2,2,1]
a column: [3,3,1]
a view: [3,3,2]
a temporary table: 1 3
a table that is waited for: 1
