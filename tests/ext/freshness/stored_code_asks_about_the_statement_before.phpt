--TEST--
Stored code and EXECUTE learn of the application's statement before them, whatever is cached or yet to be loaded
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{Door, PhpProcess};
use Tests\Fixture;

const CODE = <<<'SQL'
    CREATE TABLE heard (affected INT, found INT); CREATE TABLE asking (affected INT, found INT);
    CREATE PROCEDURE tell() SELECT ROW_COUNT(), FOUND_ROWS();
    CREATE PROCEDURE note() INSERT INTO heard VALUES (ROW_COUNT(), FOUND_ROWS());
    CREATE PROCEDURE pass() CALL tell();
    CREATE PROCEDURE dynamic() EXECUTE question;
    CREATE PROCEDURE branch() BEGIN
        DECLARE EXIT HANDLER FOR NOT FOUND SELECT id FROM shelf;
        IF 1 = 0 THEN SELECT id FROM shelf; ELSE SELECT ROW_COUNT(), FOUND_ROWS(); END IF;
    END;
    CREATE PROCEDURE diagnose() BEGIN
        DECLARE affected, conditions INT;
        GET DIAGNOSTICS affected = ROW_COUNT, conditions = NUMBER;
        SELECT CONCAT(affected, '/', conditions);
    END;
    CREATE FUNCTION affected() RETURNS INT NO SQL RETURN ROW_COUNT();
    CREATE VIEW told AS SELECT ROW_COUNT() AS affected, FOUND_ROWS() AS found;
    CREATE TRIGGER asks BEFORE INSERT ON asking FOR EACH ROW SET NEW.affected = ROW_COUNT(), NEW.found = FOUND_ROWS();
    CREATE USER plain IDENTIFIED BY 'not-a-secret';
    GRANT SELECT, INSERT, UPDATE, DELETE, EXECUTE, SHOW VIEW, TRIGGER ON *.* TO plain;
    SQL;
/** FOUND_ROWS() is defined only after those that start with a SELECT. */
const STATEMENTS = [
    'UPDATE item SET qty = qty + 1',
    'UPDATE item SET qty = 1 WHERE id = 9',
    "UPDATE IGNORE shelf SET label = CONCAT(IF(label LIKE 'a%', 'b', 'a'), REPEAT('x', 30))",
    'SELECT SQL_CALC_FOUND_ROWS id FROM item LIMIT 1',
    'SELECT SQL_CALC_FOUND_ROWS id, RAND() FROM item LIMIT 1',
    "SELECT id FROM shelf; SET @a = 1; PREPARE other FROM 'DO 1'",
    'DELETE FROM item WHERE id = 9; BEGIN; UPDATE item SET qty = qty + 1',
];
const ROUTINES = [
    'CALL tell()', 'CALL note(); SELECT * FROM heard; DELETE FROM heard', 'CALL pass()', 'CALL branch()',
    'CALL diagnose()', 'SELECT affected()', 'EXECUTE question', 'CALL dynamic()',
];
const TABLES = ['SELECT * FROM told', 'INSERT INTO asking VALUES (0, 0); SELECT * FROM asking; DELETE FROM asking'];

/** Gives the answers with nothing cached, with the catalog loaded, and after a hit. */
const PLAY = <<<'PHP'
    ini_set('selectcache.namespace', 'n' . bin2hex(random_bytes(8)));
    $answers = [];
    for ($round = 0; $round < 3; $round++) {
        $door = Harness\Door::open($name, $login);
        str_contains($question, 'EXECUTE') || str_contains($question, 'dynamic')
            ? $door->query("PREPARE question FROM 'SELECT ROW_COUNT(), FOUND_ROWS()'") : null;
        array_map($door->query(...), explode('; ', $statement));
        $row = array_values(array_merge(...array_map($door->query(...), explode('; ', $question)))[0]);
        $door->query('COMMIT');
        $answers[] = implode(' ', str_starts_with($statement, 'SELECT') ? $row : [$row[0]]);
    }
    return implode(', ', $answers);
    PHP;

$schema = Fixture::schema(CODE);
[$cached, $direct] = [PhpProcess::start(), PhpProcess::start(['selectcache.servers' => ''])];
$cases = 0;
$accounts = [
    [$schema->login(), [...ROUTINES, ...TABLES], Door::names()],
    [[$schema->dsn, 'plain', 'not-a-secret'], ROUTINES, ['Database']],
];
foreach ($accounts as [$login, $questions, $doors]) {
    foreach (STATEMENTS as $statement) {
        foreach ($questions as $question) {
            foreach ($doors as $name) {
                $case = compact('name', 'login', 'statement', 'question');
                Tests\expect($direct->run(PLAY, $case), $cached->run(PLAY, $case), "$name: $statement; $question");
                $cases++;
            }
        }
    }
}
echo "$cases cases\n";
?>
--EXPECTF--
%d cases
