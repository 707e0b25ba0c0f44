--TEST--
Statements whose records are not loaded invalidate what they wrote and no more: in a transaction, and under LOCK TABLES
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Door, Schema, Watch};

use function Tests\{errorOf, expect, show};
use function Tests\Catalog\startCold;

$servers = CacheServer::cluster(2);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE plain (n INT); CREATE TABLE noisy (n INT); CREATE TABLE log (n INT); CREATE TABLE bystander (n INT);
    CREATE TABLE parent (id INT PRIMARY KEY); CREATE TABLE rash (n INT); CREATE TABLE old (n INT) ENGINE = MyISAM;
    CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE);
    CREATE TRIGGER logged AFTER INSERT ON noisy FOR EACH ROW INSERT INTO log VALUES (LENGTH('it''s'));
    CREATE TRIGGER at_once AFTER INSERT ON rash FOR EACH ROW INSERT INTO old VALUES (1);
    CREATE FUNCTION bump() RETURNS INT DETERMINISTIC BEGIN INSERT INTO log VALUES (1); RETURN 1; END;
    CREATE PROCEDURE note() INSERT INTO noisy VALUES (1);
    CREATE VIEW bumping AS SELECT bump() AS n; CREATE VIEW quiet AS SELECT * FROM plain;
    CREATE USER writer IDENTIFIED BY 'secret'; GRANT ALL ON *.* TO writer
    SQL);
$writer = [$schema->dsn, 'writer', 'secret']; // it shares no record with the watch
$watch = new Watch($servers, $schema, ['log', 'child', 'bystander']);
$insert = 'INSERT INTO noisy VALUES (1)';
$cases = [
    ['nothing', 'BEGIN', 'SELECT * FROM plain', 'COMMIT'],
    ['nothing', 'BEGIN', 'SELECT * FROM quiet', 'COMMIT'],
    ['nothing', 'BEGIN', 'INSERT INTO plain VALUES (1)', 'COMMIT'],
    ['nothing', 'BEGIN', 'INSERT INTO nonesuch VALUES (1)', 'SELECT nonesuch()', 'COMMIT'],
    ['log', 'BEGIN', $insert, 'COMMIT'],
    ['log', 'BEGIN', 'SELECT * FROM bumping', 'COMMIT'],
    ['log', 'BEGIN', 'SELECT bump()', 'COMMIT'],
    ['log', 'BEGIN', 'CALL note()', 'COMMIT'],
    ['log', 'BEGIN', 'INSERT INTO parent VALUES (1)', $insert, 'COMMIT'],
    ['child', 'BEGIN', 'DELETE FROM parent', 'COMMIT'],
    ['log', 'START TRANSACTION WITH CONSISTENT SNAPSHOT', 'SELECT * FROM plain', $insert, 'COMMIT'],
    ['log', 'BEGIN', $insert, 'SET @a = 1', 'SHOW WARNINGS', "SELECT 'stray", 'USE mysql', 'COMMIT'],
    ['log', 'BEGIN', $insert, 'BEGIN'],
    ['log', 'BEGIN', $insert, 'CREATE TEMPORARY TABLE t (n INT)', 'INSERT INTO t VALUES (1)', 'DROP TABLE t'],
    ['log', 'BEGIN', $insert, 'TRUNCATE plain'],
    ['log', 'SET autocommit = 0', 'SELECT * FROM plain', $insert, 'SET autocommit = 1'],
    ['log', 'LOCK TABLES noisy WRITE', $insert, 'UNLOCK TABLES'],
    ['log', 'LOCK TABLES bumping READ', 'SELECT * FROM bumping', 'UNLOCK TABLES'],
    ['log', 'SET autocommit = 0', 'LOCK TABLES noisy WRITE', $insert, 'UNLOCK TABLES'],
    ['nothing', 'LOCK TABLES plain READ', 'SELECT * FROM plain', 'UNLOCK TABLES'],
    ['nothing', 'SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED', 'SELECT * FROM plain', 'COMMIT'],
];
$run = function (string $name, array $statements) use ($schema, $watch, $writer): Door {
    startCold();
    $schema->sql('INSERT IGNORE INTO parent VALUES (1); INSERT INTO child VALUES (1)');
    $watch->warm();
    $door = Door::open($name, $writer);
    array_map(fn ($sql) => errorOf(fn () => $door->execute($sql)), $statements);

    return $door;
};
$count = 0;
foreach (['Database', 'PDO emulated'] as $name) {
    foreach ($cases as $statements) {
        $expected = array_shift($statements);
        $run($name, $statements);
        expect($expected, $watch->invalidated(), "$name: " . implode(' / ', $statements));
        $count++;
    }
}
show('cases', $count);

// MySQL cannot tell what these have written, so it may invalidate more.
$isRight = fn () => !str_contains($watch->invalidated(), 'STALE');
$run('Database', ['BEGIN', $insert, 'ANALYZE TABLE plain']);
show('a statement that may or may not commit', $isRight());
$run('Database', ['SET autocommit = 0', 'SELECT * FROM plain', $insert, 'SET autocommit = 1, autocommit = 0']);
show('one that commits unforeseen', $isRight());
$run('Database', ['SET TRANSACTION READ WRITE', 'SELECT * FROM bumping']);
show('a view that writes, after SET TRANSACTION', $isRight());
$door = $run('Database', ['SET TRANSACTION READ ONLY', 'DELETE FROM parent WHERE (SELECT n FROM bumping) = = 1']);
show('which still holds', errorOf(fn () => $door->execute($insert)));

$door = $run('Database', ['BEGIN', 'SELECT * FROM bystander']);
$schema->database()->execute('CREATE TRIGGER late AFTER INSERT ON plain FOR EACH ROW INSERT INTO log VALUES (1)');
$watch->invalidated();
array_map($door->execute(...), ['INSERT INTO plain VALUES (1)', 'COMMIT']);
show('a trigger that is newer than the snapshot', $isRight());

$door = $run('Database', ['BEGIN', $insert]);
$schema->sql('INSERT INTO bystander VALUES (1)');
show('the snapshot opens with the first read', $door->value('SELECT COUNT(*) FROM bystander'));
$door->execute('COMMIT');

$watch = new Watch($servers, $schema, ['old', 'bystander']);
startCold();
$watch->warm();
$door->execute('BEGIN');
$door->execute('INSERT INTO rash VALUES (1)');
show('what no transaction hides', $watch->invalidated());
$door->execute('ROLLBACK');

ini_set('selectcache.transactions', '1');
$door = $run('Database', ['SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED']);
$logged = fn () => $door->value('SELECT COUNT(*) FROM log');
$before = Tests\awaitHit($schema, $logged);
array_map($door->execute(...), ['BEGIN', 'SELECT * FROM bumping']);
show('a transaction sees its own', $logged() - $before);
$door->execute('ROLLBACK');
show('and nobody else does', $logged() - $before);
?>
--EXPECT--
cases: 42
a statement that may or may not commit: true
one that commits unforeseen: true
a view that writes, after SET TRANSACTION: true
which still holds: 1792
a trigger that is newer than the snapshot: true
the snapshot opens with the first read: 1
what no transaction hides: "old"
a transaction sees its own: 1
and nobody else does: 0
