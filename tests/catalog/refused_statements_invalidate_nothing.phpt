--TEST--
A statement that the server refuses before it runs invalidates nothing, and one that only looked doomed still does
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Door, Schema, Watch};

use function Tests\{awaitHit, doors, errorOf, expect, show};

$servers = CacheServer::cluster(2);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE item (n INT); CREATE TABLE old (n INT) ENGINE = MyISAM; CREATE TABLE bystander (n INT);
    CREATE PROCEDURE stumble() BEGIN
        INSERT INTO item VALUES (1); SET @bad = 'SELECT FROM'; PREPARE bad FROM @bad; EXECUTE bad;
    END;
    CREATE PROCEDURE stumble_on(n INT) CALL stumble()
    SQL);
$watch = new Watch($servers, $schema, ['item', 'old', 'bystander']);
$refused = [
    "SELECT * FROM item WHERE n = 'O'Brien'",
    "SELECT * FROM item WHERE n = 'it's (a) dog's'",
    'SELECT * FROM item WHERE n = 1 /* unfinished',
    'SELECT * FROM item WHERE n = {',
    'SELECT * FROM item WHERE n = ' . str_repeat('(', 300),
    'SELECT * FROM item ORDER BY nonesuch(n)',
    'SELECT test.nonesuch(1)',
    'SELECT * FROM nonesuch',
    'SELCT 1',
    "UPDATE item SET n = 'O'Brien'",
    "INSERT INTO item VALUES ('O'Brien')",
    'UPDATE item WHERE n = 1',
    'DELETE FROM',
    'INSERT INTO nonesuch VALUES (1)',
    'DELETE FROM nowhere.item',
    "CALL stumble('",
    "SET NAMES 'utf8",
];
$cases = 0;
foreach (doors($schema) as $name => $door) {
    $watch->warm();
    foreach ($refused as $sql) {
        foreach (['DO 0', 'BEGIN'] as $opening) {
            $door->execute($opening);
            expect(true, errorOf(fn () => $door->execute($sql)) > 0, "$name refuses $sql");
            $door->execute('COMMIT');
            expect('nothing', $watch->invalidated(), "$name, after $opening: $sql");
            $cases++;
        }
    }
    awaitHit($schema, $door, 'SELECT * FROM item');
}
show('cases', $cases);

$report = function (string $sql) use ($watch, $schema) {
    $pdo = Door::open('PDO emulated', $schema->login());
    $watch->warm();
    show($sql, errorOf(fn () => $pdo->execute($sql)), $watch->invalidated());
};
$report("INSERT INTO item VALUES (1); SELECT 'O'Brien'");
$report('SELECT nonesuch(); GRANT USAGE ON *.* TO CURRENT_USER');
$report('CALL stumble()');
$report('CALL stumble(); SELECT nonesuch()');

// What is remembered as missing has been made behind the cache's back.
$pdo = Door::open('PDO emulated', $schema->login());
$watch->warm();
errorOf(fn () => $pdo->execute('SELECT late()'));
$schema->sql('CREATE FUNCTION late() RETURNS INT DETERMINISTIC BEGIN INSERT INTO item VALUES (2); RETURN 1; END');
show('a function after all', $pdo->value('SELECT late()'), $watch->invalidated());
$watch->warm();
errorOf(fn () => $pdo->execute('CALL late()'));
$schema->sql('CREATE PROCEDURE late() BEGIN INSERT INTO item VALUES (3); DELETE FROM nonesuch; END');
$pdo->execute('DELETE FROM bystander');
$watch->warm();
show('a procedure after all', errorOf(fn () => $pdo->execute('CALL late()')), $watch->invalidated());
errorOf(fn () => $pdo->execute('SELECT half()'));
$schema->sql('CREATE FUNCTION half() RETURNS INT DETERMINISTIC
    BEGIN INSERT INTO old VALUES (1); RETURN (SELECT n FROM nonesuch); END');
$watch->warm();
show('a function that fails later', errorOf(fn () => $pdo->execute('SELECT half()')), $watch->invalidated());
foreach (['late1' => 'DO late1(); CALL stumble()', 'late2' => 'CALL stumble_on(late2())'] as $name => $sql) {
    $watch->warm();
    errorOf(fn () => $pdo->execute("SELECT $name()"));
    $schema->sql("CREATE FUNCTION $name() RETURNS INT DETERMINISTIC RETURN 1");
    show($sql, errorOf(fn () => $pdo->execute($sql)), $watch->invalidated());
    $pdo->execute('DO 0');
}
?>
--EXPECT--
cases: 170
INSERT INTO item VALUES (1); SELECT 'O'Brien': 1064 "item"
SELECT nonesuch(); GRANT USAGE ON *.* TO CURRENT_USER: 1305 "nothing"
CALL stumble(): 1064 "everything"
CALL stumble(); SELECT nonesuch(): 1064 "everything"
a function after all: 1 "everything"
a procedure after all: 1146 "everything"
a function that fails later: 1146 "everything"
DO late1(); CALL stumble(): 1064 "everything"
CALL stumble_on(late2()): 1064 "everything"
