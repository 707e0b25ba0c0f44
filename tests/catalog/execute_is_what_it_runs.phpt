--TEST--
EXECUTE invalidates what its text writes, and everything if that text is not surely known
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Door, Schema, Watch};

use function Tests\{errorOf, expect, show};

$servers = CacheServer::cluster(2);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE a (n INT, s TEXT); CREATE TABLE b (n INT); CREATE TABLE bystander (n INT);
    CREATE FUNCTION bump() RETURNS INT DETERMINISTIC BEGIN INSERT INTO b VALUES (1); RETURN 1; END;
    CREATE FUNCTION swap() RETURNS INT DETERMINISTIC BEGIN SET @q = 'INSERT INTO b VALUES (1)'; RETURN 1; END;
    CREATE PROCEDURE prepares() PREPARE s FROM 'INSERT INTO b VALUES (1)'
    SQL);
Schema::create('CREATE TABLE a (n INT, s TEXT)', 'other');
$watch = new Watch($servers, $schema, ['a', 'b', 'bystander']);
$read = "PREPARE s FROM 'SELECT * FROM a'";
$write = 'INSERT INTO b VALUES (1)';

// What the last statement of each invalidates.
$cases = [
    ['nothing', $read, 'EXECUTE s'],
    ['nothing', $read, 'EXECUTE s', 'SELECT * FROM b', 'EXECUTE `S`;'],
    ['nothing', $read, 'DEALLOCATE PREPARE s'],
    ['nothing', "SET @q = 'SELECT * FROM a'", 'PREPARE s FROM @q', 'EXECUTE s'],
    ['a', 'PREPARE s FROM "INSERT INTO a (n) VALUES (?)"', 'SET @n = 4', 'EXECUTE s USING @n'],
    ['a', "PREPARE s FROM 'INSERT INTO\\na (s) VALUES (\\'x\\'), (''é'')'", 'EXECUTE s'],
    ['b', "PREPARE s FROM 'SELECT bump()'", 'EXECUTE s'],
    ['b', $read, "PREPARE S FROM '$write'", "PREPARE t FROM 'DO 1'", 'EXECUTE s'],
    ['everything', $read, "SET @q = CONCAT('$write')", 'PREPARE s FROM @q', 'EXECUTE s'],
    ['everything', "SET @q = 'DO 1'", 'DO swap()', 'PREPARE s FROM @q', 'EXECUTE s'],
    ['everything', "SET @q = 'DO 1', @q = '$write'", 'PREPARE s FROM @q', 'EXECUTE s'],
    ['everything', "SET @q = 'DO 1 + ' 'bump()'", 'PREPARE s FROM @q', 'EXECUTE s'],
    ['everything', $read, 'CALL prepares()', 'EXECUTE s'],
    ['everything', "PREPARE s FROM '$write'", "PREPARE s FROM 'DO 1' oops", 'EXECUTE s'],
    ['everything', "PREPARE s FROM 'INSERT INTO a (n) VALUES (1)'", 'USE other', 'EXECUTE s'],
    ['everything', "PREPARE s FROM 'ALTER TABLE a COMMENT \"new\"'", 'EXECUTE s'],
];
$inOneCall = [
    ['b', "PREPARE s FROM '$write'", 'BEGIN; EXECUTE s; COMMIT'],
    ['nothing', "$read; EXECUTE s; DEALLOCATE PREPARE s"],
    ['a b', "SET @q = '$write'; PREPARE s FROM @q; EXECUTE s; INSERT INTO a (n) VALUES (1)"],
    ['everything', $read, "PREPARE s FROM '$write'; SELECT nonesuch(); $read", 'EXECUTE s'],
];
$onMariaDb = [
    ['nothing', "EXECUTE IMMEDIATE 'SELECT * FROM a WHERE n = ?' USING 4"],
    ['nothing', "EXECUTE IMMEDIATE 'SELECT ''stray'"],
    ['b', "SET @q = '$write'", 'EXECUTE IMMEDIATE @q'],
    ['everything', "EXECUTE IMMEDIATE 'DO 1 + ' 'bump()'"],
    ['everything', $read, "SET STATEMENT sql_mode = '' FOR PREPARE s FROM '$write'", 'EXECUTE s'],
];

$run = function (string $name, array $cases) use ($schema, $watch): int {
    foreach ($cases as $statements) {
        $expected = array_shift($statements);
        $door = Door::open($name, $schema->login());
        foreach ($statements as $index => $sql) {
            $index === array_key_last($statements) && $watch->warm();
            errorOf(fn () => $door->execute($sql));
        }
        expect($expected, $watch->invalidated(), "$name: " . implode(' / ', $statements));
    }

    return count($cases);
};
show('cases', $run('Database', $cases), $run('PDO emulated', [...$cases, ...$inOneCall]));
if ($schema->server->isMariaDb()) {
    expect(5, $run('mysqli query', $onMariaDb), 'cases on MariaDB');
}

$db = $schema->database();
$db->execute($read);
$twice = fn () => array_map($db->query(...), ['EXECUTE s', 'EXECUTE s']);
show('it is never cached', $schema->server->countDuring($twice));
?>
--EXPECT--
cases: 16 20
it is never cached: 2
