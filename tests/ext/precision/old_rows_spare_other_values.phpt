--TEST--
A write by key that has caused needless misses reads its row first, and then spares reads of other values
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/OldRows.inc';

use Harness\Door;
use Tests\{Fixture, OldRows};

use function Tests\show;

Fixture::eachDoor(function (Fixture $test, Door $door): void {
    $rows = new OldRows($test->schema, $door);
    $rows->forget();
    show('at first', $rows->commit(OldRows::CLOSE, 1), $rows->counts());
    show('after those misses', $rows->commit(OldRows::CLOSE, 2), $rows->counts());
    show('again', $rows->commit(OldRows::CLOSE, 3), $rows->counts());
    show('when they are used up', $rows->commit(OldRows::CLOSE, 4), $rows->counts());

    $writes = [
        'a move' => ['UPDATE ticket SET project = 3 WHERE id = ?', 2],
        'a move to anywhere' => ['UPDATE ticket SET project = project + 1 WHERE id = ?', 2],
        'a delete' => ['DELETE FROM ticket WHERE id = ? LIMIT 1', 2],
        'a NULL' => [OldRows::CLOSE, 7],
        'no row' => [OldRows::CLOSE, 9],
        'another condition' => [OldRows::CLOSE . ' AND project > 0', 2],
        'a subquery' => ['UPDATE ticket SET state = (SELECT id FROM shelf WHERE id = 2) WHERE id = ?', 2],
        'a function' => ["UPDATE ticket SET state = LOWER('DONE') WHERE id = ?", 2],
        'a stored function' => ['UPDATE ticket SET state = done() WHERE id = ?', 2],
        'a list' => ['DELETE FROM ticket WHERE id IN (?, 4)', 2],
    ];
    foreach ($writes as $kind => [$write, $id]) {
        $rows->teach($write);
        show($kind, $rows->commit($write, $id), $rows->counts());
    }

    $rows->teach(OldRows::CLOSE);
    $selects = $test->schema->server->countDuring(fn () => $door->execute(OldRows::CLOSE, [2]));
    show('outside a transaction', $selects, $rows->counts());

    $rows->forget();
    $door->execute('INSERT ticket (id) VALUES (' . implode('), (', range(11, 80)) . ')');
    $count = fn (int $project) => $door->value(OldRows::COUNT, [$project]);
    array_map($count, range(1, 80));
    $rows->commit($touch = 'UPDATE ticket SET state = 3 - state WHERE id = ?', 1);
    array_map($count, range(1, 80));
    $door->execute('BEGIN');
    $touchAll = fn () => array_map(fn (int $id) => $door->execute($touch, [$id]), range(11, 80));
    $selects = $test->schema->server->countDuring($touchAll);
    $door->execute('ROLLBACK');
    show('only the first writes of a long transaction', $selects > 5 && $selects < 40);

    $rows->hasStrictSnapshots() && $door->execute('SET innodb_snapshot_isolation = OFF');
    $rows->teach(OldRows::CLOSE);
    $door->execute('START TRANSACTION WITH CONSISTENT SNAPSHOT');
    $test->open()->execute('UPDATE ticket SET project = 3 WHERE id = 2');
    $rows->counts();
    $door->execute(OldRows::CLOSE, [2]);
    $door->execute('COMMIT');
    show('moved since the snapshot', $rows->counts());
}, OldRows::table() . 'CREATE FUNCTION done() RETURNS INT DETERMINISTIC RETURN 2');

$tables = [['BINARY(1)', 'InnoDB'], ['CHAR(4) COLLATE latin1_swedish_ci', 'InnoDB'], ['DECIMAL', 'InnoDB']];
foreach ([...$tables, ['INT', 'MyISAM']] as $index => [$key, $engine]) {
    $schema = Fixture::schema(OldRows::table($key, $engine), "key$index");
    $rows = new OldRows($schema, Door::open('Database', $schema->login()));
    $rows->teach(OldRows::CLOSE, '1');
    show("$key, $engine", $rows->commit(OldRows::CLOSE, '2'), $rows->counts());
}

$schema = Fixture::schema(OldRows::table() . <<<'SQL'
    ALTER TABLE ticket ADD pin INT DEFAULT 1234, ADD born DATE DEFAULT '1990-05-17';
    CREATE TABLE audit (ticket INT);
    CREATE TRIGGER audited AFTER UPDATE ON ticket FOR EACH ROW INSERT audit VALUES (NEW.id);
    SQL, 'audited');
$rows = new OldRows($schema, Door::open('Database', $schema->login()));
$rows->teach(OldRows::CLOSE);
$commands = $schema->server->commandsDuring(fn () => $rows->commit(OldRows::CLOSE, 2));
preg_match_all('/`(\w+)`.*? AS BINARY/', implode(preg_grep('/FOR UPDATE/', $commands)), $read);
show('only the columns that the counts pin', implode(' ', $read[1]), $rows->counts());
?>
--EXPECT--
at first: 0 "0* 1* 1* 1* 1* 1*"
after those misses: 1 "0 0* 1 1 1 1"
again: 1 "0 0 0* 1 1 1"
when they are used up: 0 "0* 0* 0* 0* 1* 1*"
a move: 1 "1 0* 2* 1 1 1"
a move to anywhere: 1 "1* 0* 2* 1* 1* 1*"
a delete: 1 "1 0* 1 1 1 1"
a NULL: 1 "1 1 1 1 1 1"
no row: 1 "1 1 1 1 1 1"
another condition: 0 "1* 0* 1* 1* 1* 1*"
a subquery: 0 "1* 0* 1* 1* 1* 1*"
a function: 1 "1 0* 1 1 1 1"
a stored function: 0 "1* 0* 1* 1* 1* 1*"
a list: 0 "1* 0* 1* 0* 1* 1*"
outside a transaction: 0 "1* 0* 1* 1* 1* 1*"
only the first writes of a long transaction: true
moved since the snapshot: "1 0 1* 1 1 1"
BINARY(1), InnoDB: 1 "1 0* 1 1 1 1"
CHAR(4) COLLATE latin1_swedish_ci, InnoDB: 1 "1 0* 1 1 1 1"
DECIMAL, InnoDB: 0 "1* 0* 1* 1* 1* 1*"
INT, MyISAM: 0 "1* 0* 1* 1* 1* 1*"
only the columns that the counts pin: "project state" "1 0* 1 1 1 1"
