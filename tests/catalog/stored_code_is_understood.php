<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema, Watch};

use function Tests\{awaitHit, show};
use function Tests\Catalog\{report, startCold};

$servers = CacheServer::cluster(2);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE item (id INT PRIMARY KEY, qty INT);
    CREATE TABLE log (n INT);
    CREATE TABLE bystander (n INT);
    CREATE TABLE IF NOT EXISTS mysql.heartbeat (n INT);
    INSERT INTO item VALUES (1, 5), (2, 7);
    CREATE FUNCTION plus(x INT) RETURNS INT DETERMINISTIC RETURN x + 1;
    CREATE FUNCTION stocked(wanted INT) RETURNS INT READS SQL DATA BEGIN
        DECLARE found INT;
        DECLARE EXIT HANDLER FOR NOT FOUND RETURN LENGTH('it''s none');
        SELECT qty INTO found FROM item WHERE id = wanted;
        SET wanted = plus(found);
        RETURN wanted;
    END;
    CREATE FUNCTION lucky() RETURNS DOUBLE DETERMINISTIC RETURN RAND();
    CREATE FUNCTION lying() RETURNS INT READS SQL DATA BEGIN INSERT INTO log VALUES (1); RETURN 0; END;
    CREATE PROCEDURE listing() SELECT * FROM item;
    CREATE PROCEDURE restock(OUT done INT) BEGIN
        START TRANSACTION; UPDATE item SET qty = qty + 1; COMMIT; SET done = 1;
    END;
    CREATE PROCEDURE copying() BEGIN
        CREATE TEMPORARY TABLE work SELECT qty FROM item; INSERT INTO log SELECT * FROM work; DROP TEMPORARY TABLE work;
    END;
    CREATE PROCEDURE dynamic() BEGIN PREPARE s FROM 'DELETE FROM log'; EXECUTE s; END
    SQL);
$db = $schema->database();

$read = fn () => $db->queryValue('SELECT stocked(2) FROM item WHERE id = 1');
show('cached', awaitHit($schema, $read), awaitHit($schema, fn () => $db->queryValue('SELECT plus(1)')));
$db->execute('UPDATE item SET qty = 8 WHERE id = 2');
show('after a write to a row that only the function reads', $read());
show('by chance', $db->queryValue('SELECT lucky()') !== $db->queryValue('SELECT lucky()'));

$watch = new Watch($servers, $schema, ['item', 'log', 'bystander']);
$statements = [
    'SELECT stocked(1)', 'SELECT lying()', 'DO lying()', 'SET @a = lying()', 'CALL listing()', 'CALL restock(@done)',
    'CALL copying()', 'CALL dynamic()', 'INSERT INTO mysql.heartbeat VALUES (1)',
    'DELETE FROM mysql.time_zone_name WHERE 0',
];
foreach ($statements as $sql) {
    report($watch, $schema->database(), $sql);
}
$schema->sql('DROP TABLE mysql.heartbeat');

startCold();
$count = fn () => $db->queryValue('SELECT COUNT(*) FROM log');
$writer = $schema->database();
$writer->execute('CALL restock(@done)');
awaitHit($schema, $count);
$writer->execute('BEGIN');
$writer->execute('INSERT INTO log VALUES (1)');
$writer->execute('CALL restock(@done)');
show('committed by a procedure', $count());
$db->execute('CALL dynamic()');
show('the reason', SelectCache\lastQuery()->reason);
?>
