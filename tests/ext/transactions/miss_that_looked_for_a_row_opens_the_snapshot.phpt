--TEST--
A hit needs no stand-in to open the snapshot once a miss has surely looked for a row in it
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
selectcache.transactions=1
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\show;

use const Tests\READ;

Fixture::eachDoor(function (Fixture $test, Door $door): void {
    $test->warm();
    $test->warm('SELECT n FROM log');
    $misses = [
        'SELECT qty FROM item WHERE id = 2',
        'SELECT qty FROM item WHERE id = 99',
        'SELECT qty FROM item WHERE id = 99 AND qty <> 3',
        'SELECT qty FROM item WHERE id = 99 AND id <> 99',
        'SELECT a.qty FROM item a, item b WHERE a.id = 99 AND b.id = a.id',
        'SELECT a.qty FROM item a, item b WHERE a.id = 99 AND b.id = a.id AND b.id = 98',
        'SELECT qty FROM item WHERE id = 99 AND NOT EXISTS (SELECT 1 FROM item)',
        'SELECT qty FROM item WHERE id = 99 AND NOT EXISTS (SELECT 1 FROM log)',
        'SELECT qty FROM item WHERE id = 99 AND NOT EXISTS (SELECT COUNT(*) FROM item)',
        'SELECT qty FROM item WHERE 1 = 0',
        'SELECT COUNT(*) FROM item WHERE 1 = 0',
        'SELECT n FROM log LEFT JOIN item ON 1 = 0',
        'SELECT n + 1 FROM log',
    ];
    foreach ($misses as $miss) {
        $door->execute('BEGIN');
        $door->query($miss);
        show($miss, $test->schema->server->countDuring(fn () => $door->value(READ)));
        $door->execute('COMMIT');
    }
}, 'CREATE TABLE log (n INT) ENGINE MyISAM; INSERT INTO log VALUES (0)');
?>
--EXPECT--
SELECT qty FROM item WHERE id = 2: 0
SELECT qty FROM item WHERE id = 99: 0
SELECT qty FROM item WHERE id = 99 AND qty <> 3: 0
SELECT qty FROM item WHERE id = 99 AND id <> 99: 1
SELECT a.qty FROM item a, item b WHERE a.id = 99 AND b.id = a.id: 0
SELECT a.qty FROM item a, item b WHERE a.id = 99 AND b.id = a.id AND b.id = 98: 1
SELECT qty FROM item WHERE id = 99 AND NOT EXISTS (SELECT 1 FROM item): 0
SELECT qty FROM item WHERE id = 99 AND NOT EXISTS (SELECT 1 FROM log): 1
SELECT qty FROM item WHERE id = 99 AND NOT EXISTS (SELECT COUNT(*) FROM item): 1
SELECT qty FROM item WHERE 1 = 0: 1
SELECT COUNT(*) FROM item WHERE 1 = 0: 1
SELECT n FROM log LEFT JOIN item ON 1 = 0: 1
SELECT n + 1 FROM log: 1
