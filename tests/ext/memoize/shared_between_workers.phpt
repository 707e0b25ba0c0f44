--TEST--
Of many processes one computes a value, and a hit takes one wait and no connection of its own
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{PhpProcess, Programs, Scratch};
use Tests\Fixture;

use function Tests\show;

$schema = Fixture::schema();
$runs = Scratch::file('runs', '');
$page = <<<'PHP'
    $waits = SelectCache\stats()['waits'];
    $db = new SelectCache\Database(...$login);
    $value = SelectCache\memoize('page', function () use ($db, $runs) {
        file_put_contents($runs, '.', FILE_APPEND);
        usleep(200_000);

        return $db->queryValue('SELECT qty FROM item WHERE id = 1') . $db->queryValue('SELECT MIN(label) FROM shelf');
    });

    return [$value, SelectCache\stats()['waits'] - $waits];
    PHP;
$arguments = ['login' => $schema->login(), 'runs' => $runs];
$workers = array_map(fn () => PhpProcess::start(['selectcache.lease_ms' => 60000]), range(1, 5));
array_map(fn ($worker) => $worker->begin($page, $arguments), $workers);
show('values', array_unique(array_map(fn ($worker) => $worker->finish()[0], $workers)), file_get_contents($runs));
$visit = fn () => $workers[0]->run($page, $arguments);
show('connections', $schema->server->connectionsDuring(fn () => show('warm', $visit())));

$db = $schema->database();
$db->execute('UPDATE item SET qty = 8 WHERE id = 3');
$visit();
show('spared by a write to another row', Programs::usesStockMemcached() || file_get_contents($runs) === '.');
$db->execute('UPDATE item SET qty = 8 WHERE id = 1');
show('after a write to its row', $visit()[0]);
?>
--EXPECT--
values: ["5north"] "."
warm: ["5north",1]
connections: 0
spared by a write to another row: true
after a write to its row: "8north"
