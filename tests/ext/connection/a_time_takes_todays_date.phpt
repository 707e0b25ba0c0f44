--TEST--
A read that gives a TIME today's date is not cached, and ordinary reads of times and dates are
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\show;

[$fixture] = Fixture::all(<<<'SQL'
    CREATE TABLE shift (id INT PRIMARY KEY, at TIME, made DATETIME);
    INSERT INTO shift VALUES (1, '10:00:00', '2020-01-01 10:00:00');
    CREATE VIEW renamed AS SELECT at AS opens FROM shift;
    CREATE VIEW dated AS SELECT CAST(at AS DATETIME) AS opens FROM shift;
    CREATE FUNCTION opening() RETURNS TIME DETERMINISTIC RETURN '10:00:00';
    SQL);

foreach (
    [
        'CAST(at AS DATETIME) FROM shift',
        'TIMESTAMP(at) FROM shift',
        'UNIX_TIMESTAMP(at) FROM shift',
        'id FROM shift WHERE at = made',
        'DATE(opens) FROM renamed',
        'opens FROM dated',
        'id FROM item WHERE TIME(updated_at) < updated_at',
        'DATE(opening()) FROM shelf',
        'CAST(made AS DATE), TIMESTAMP(made), UNIX_TIMESTAMP(made) FROM shift',
        "* FROM shift WHERE DATE(made) = '2020-01-01' AND at > '09:00' ORDER BY at",
        'opens FROM renamed',
        'TIME(updated_at), DATE(updated_at) FROM item',
    ] as $read
) {
    show($read, $fixture->caches("SELECT $read") ?: SelectCache\lastQuery()->reason);
}
?>
--EXPECT--
CAST(at AS DATETIME) FROM shift: "it uses the present time"
TIMESTAMP(at) FROM shift: "it uses the present time"
UNIX_TIMESTAMP(at) FROM shift: "it uses the present time"
id FROM shift WHERE at = made: "it uses the present time"
DATE(opens) FROM renamed: "it uses the present time"
opens FROM dated: "it uses the present time"
id FROM item WHERE TIME(updated_at) < updated_at: "it uses the present time"
DATE(opening()) FROM shelf: "it uses the present time"
CAST(made AS DATE), TIMESTAMP(made), UNIX_TIMESTAMP(made) FROM shift: true
* FROM shift WHERE DATE(made) = '2020-01-01' AND at > '09:00' ORDER BY at: true
opens FROM renamed: true
TIME(updated_at), DATE(updated_at) FROM item: true
