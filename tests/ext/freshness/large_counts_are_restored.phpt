--TEST--
A stand-in restores a large count, and has SQL_CALC_FOUND_ROWS only if the application's read had
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\{show, warm};

$schema = Fixture::schema('CREATE TABLE many (n INT); INSERT INTO many VALUES (0);'
    . str_repeat('INSERT INTO many SELECT n FROM many;', 14)
    . 'DELETE FROM many LIMIT 7; CREATE PROCEDURE tell() SELECT ROW_COUNT() AS affected, FOUND_ROWS() AS found');
$door = Door::open('Database', $schema->login());
$door->execute('UPDATE many SET n = 1');
show('before the procedure is loaded', $door->value('CALL tell()'));
foreach (['SELECT n FROM many', 'SELECT SQL_CALC_FOUND_ROWS n FROM many LIMIT 1'] as $read) {
    warm(fn () => $door->query($read));
    $commands = $schema->server->commandsDuring(fn () => show($read, $door->query('CALL tell()')));
    show('counting', count(preg_grep('/SQL_CALC_FOUND_ROWS/', $commands)));
}
?>
--EXPECT--
before the procedure is loaded: 16377
SELECT n FROM many: [{"affected":-1,"found":16377}]
counting: 0
SELECT SQL_CALC_FOUND_ROWS n FROM many LIMIT 1: [{"affected":-1,"found":16377}]
counting: 1
