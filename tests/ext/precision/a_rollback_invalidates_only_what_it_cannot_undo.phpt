--TEST--
A transaction that is rolled back invalidates nothing, but for what the rollback cannot undo or does change
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\{errorOf, show, warm, write};

use const Tests\READ;

$schema = Fixture::schema(<<<'SQL'
    CREATE TABLE journal (n INT) ENGINE = MyISAM;
    CREATE TABLE visit (n INT);
    CREATE TRIGGER noted AFTER INSERT ON visit FOR EACH ROW INSERT INTO journal VALUES (NEW.n);
    CREATE TABLE post (id INT PRIMARY KEY, body TEXT, FULLTEXT (body));
    INSERT INTO post VALUES (1, 'apple'), (2, 'pear'), (3, 'plum');
    SQL);
const JOURNAL = 'SELECT COUNT(*) FROM journal';
const SEARCH = "SELECT ROUND(MATCH (body) AGAINST ('apple'), 4) FROM post WHERE id = 1";

foreach (['Database', 'PDO native', 'mysqli query'] as $round => $name) {
    [$writer, $reader] = [Door::open($name, $schema->login()), Door::open($name, $schema->login())];

    // The reader is warm again just before the last statement.
    $case = function (string $case, string $read, string ...$statements) use ($schema, $writer, $reader, &$lines) {
        $last = array_pop($statements);
        warm(fn () => $reader->value($read));
        array_map(fn ($sql) => errorOf(fn () => $writer->execute($sql)), $statements);
        warm(fn () => $reader->value($read));
        $writer->execute($last);
        $selects = $schema->server->countDuring(function () use ($reader, $read, &$value) {
            $value = $reader->value($read);
        });
        $isRight = $value == current($schema->sql($read)[0]);
        $lines[] = "$case: " . ($isRight ? '' : 'WRONG ') . ($selects === 0 ? 'hit' : 'miss');
    };
    $lines = [];
    $qty = 100 * ($round + 1);
    $case('rolled back', READ, 'BEGIN', write(++$qty), 'DELETE FROM item', 'ROLLBACK');
    $case('after an error', READ, 'BEGIN', write(++$qty), 'INSERT INTO item (id) VALUES (1)', 'ROLLBACK WORK');
    $case('without autocommit', READ, 'SET autocommit = 0', write(++$qty), 'ROLLBACK');
    $writer->execute('SET autocommit = 1');
    $case('beside MyISAM', READ, 'BEGIN', write(++$qty), 'INSERT INTO visit VALUES (1)', 'ROLLBACK');

    $case('committed', READ, 'BEGIN', write(++$qty), 'COMMIT');
    $case('after a savepoint', READ, 'BEGIN', write(++$qty), 'SAVEPOINT s', 'ROLLBACK WORK TO s', 'COMMIT');
    $case('committed by a BEGIN before it', READ, 'BEGIN', write(++$qty), 'BEGIN', 'ROLLBACK');
    $case('and by DDL that failed', READ, 'BEGIN', write(++$qty), 'DROP TABLE missing', 'ROLLBACK');
    $case('MyISAM', JOURNAL, 'BEGIN', 'INSERT INTO journal VALUES (1)', 'ROLLBACK');
    $case('MyISAM through a trigger', JOURNAL, 'BEGIN', 'INSERT INTO visit VALUES (1)', 'ROLLBACK');
    $schema->sql('ANALYZE TABLE post');
    $case('a search', SEARCH, 'BEGIN', "INSERT INTO post VALUES (4, 'fig'), (5, 'nut')", 'ROLLBACK');

    $dirty = Door::open($name, $schema->login());
    $dirty->execute('SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED');
    $unread = "SELECT qty + $round FROM item WHERE id = 1";
    array_map($writer->execute(...), ['BEGIN', write(1000 - $round)]);
    $seen = [$dirty->value($unread), $dirty->value($unread)];
    $writer->execute('ROLLBACK');
    $after = [$dirty->value($unread), $reader->value($unread)];
    $lines[] = 'dirty reads are not kept: ' . json_encode($seen == [1000, 1000] && !in_array(1000, $after));

    echo $lines === ($first ?? null) ? '' : implode("\n", $lines) . "\n";
    $first ??= $lines;
}

$writer = $schema->mysqli();
warm(fn () => $reader->value(READ));
array_map($writer->query(...), ['BEGIN', write(777)]);
$writer->multi_query('COMMIT; ROLLBACK');
$writer->next_result();
show('committed in the same text', $reader->value(READ) == 777);
?>
--EXPECT--
rolled back: hit
after an error: hit
without autocommit: hit
beside MyISAM: hit
committed: miss
after a savepoint: miss
committed by a BEGIN before it: hit
and by DDL that failed: hit
MyISAM: miss
MyISAM through a trigger: miss
a search: miss
dirty reads are not kept: true
committed in the same text: true
