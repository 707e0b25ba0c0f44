--TEST--
A new worker gets an entry that is older than its notes, though it had asked for its reading ahead
--SKIPIF--
<?php
require __DIR__ . '/../../../harness/autoload.php';
echo Harness\Programs::usesStockMemcached() ? 'skip needs a log' : '';
?>
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\{otherProcess, show};

use const Tests\READ;

$worker = otherProcess('Database', Fixture::schema()->login(), ['selectcache.clock_reuse_ms' => 10_000]);
show('the old entry', ...$worker->run(<<<'PHP'
    $door->query($sql);
    $door->query('UPDATE item SET qty = 8 WHERE id = 3');

    ini_set('selectcache.local_size', '0'); // the worker starts anew, and the host tier stays
    foreach (range(1, 10) as $_) {
        $door->query('SELECT qty FROM item WHERE id = 2');
        $door->query('SELECT RAND() FROM shelf');
    }

    return [$door->value($sql), SelectCache\lastQuery()->reason];
    PHP, ['sql' => READ]));
?>
--EXPECT--
the old entry: 5 "from the host tier"
