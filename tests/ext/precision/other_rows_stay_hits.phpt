--TEST--
A read stays a hit across writes that cannot change it
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/Trial.inc';

use Tests\Trial;

$trial = new Trial();
$trial->spare('another key', "* FROM part WHERE id=['1']", 'UPDATE part SET qty=8 WHERE id=[7]');
$trial->spare('a generated id', "* FROM part WHERE id=['1']", "INSERT INTO part (sku) VALUES (['new'])");
$trial->spare(
    'an upsert',
    "qty FROM part WHERE sku=['cafe'] LIMIT 1",
    "INSERT INTO part (sku) VALUES (['bolt']) ON DUPLICATE KEY UPDATE qty=9",
);
$trial->spare(
    'an upsert that warns',
    "qty FROM part WHERE sku=['cafe']",
    "INSERT INTO part (sku,qty) VALUES (['bolt'],9) ON DUPLICATE KEY UPDATE qty=VALUES(qty)",
);
$trial->spare(
    'an insert that warns',
    "qty FROM part WHERE sku=['cafe']",
    "INSERT IGNORE INTO part (sku) VALUES (['bolt']),(['new'])",
);
$trial->spare('another string', "qty FROM part WHERE sku=['cafe'] LIMIT 1", "DELETE FROM part WHERE sku=['bolt']");
$trial->spare('another column', 'COUNT(*) FROM part WHERE shelf_id=[1]', 'UPDATE part SET qty=qty+1 WHERE id=[1]');
$trial->spare(
    'a row that is not shown',
    "* FROM part WHERE sku=['cafe']",
    "UPDATE part SET sku=['nut'], qty=1 WHERE id=[7]",
);
$trial->spare(
    'a deleted row that is not shown',
    '* FROM part WHERE shelf_id=[1] ORDER BY id',
    'DELETE FROM part WHERE id=[7]',
);
$trial->spare('lists', 'qty FROM part WHERE id IN ([1],[2]) ORDER BY id', 'DELETE FROM part WHERE id=[7] OR id=[8]');
$trial->spare(
    'a join',
    'label FROM shelf s JOIN part p ON p.shelf_id=s.id WHERE p.id=[1]',
    'INSERT INTO part (id,shelf_id) VALUES ([9],1)',
);
// The first DELETE loads the table's foreign keys, which MySQL cannot give inside a transaction.
$trial->spare(
    'a transaction',
    '* FROM part WHERE id=[1]',
    'DELETE FROM part WHERE id=[99]; BEGIN; UPDATE part SET qty=8 WHERE id=[7]; DELETE FROM part WHERE id=[2]; COMMIT',
);
$trial->spare('no row found', '* FROM part', 'DELETE FROM part WHERE qty<[0]');
$trial->spare('no row changed', '* FROM part', 'UPDATE part SET qty=[5] WHERE id=[1]');
$trial->spare('no row inserted', '* FROM part', 'INSERT IGNORE INTO part (id) VALUES ([1])');
$trial->spare('its own row', '* FROM part WHERE id=[1]', 'UPDATE part SET qty=8 WHERE id=[1]');
?>
--EXPECT--
another key: hit
a generated id: hit
an upsert: hit
an upsert that warns: hit
an insert that warns: hit
another string: hit
another column: hit
a row that is not shown: hit
a deleted row that is not shown: hit
lists: hit
a join: hit
a transaction: hit
no row found: hit
no row changed: hit
no row inserted: hit
its own row: miss
