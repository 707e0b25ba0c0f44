--TEST--
FPM's workers share entries and leases, a new host warms from the cache servers, and a quick miss waits for none
--SKIPIF--
<?php require __DIR__ . '/../../demo/skip_without_fpm.inc'; ?>
--INI--
selectcache.lease_ms=30000
--FILE--
<?php

require __DIR__ . '/Site.inc';

use Harness\{Wait, WebServer};
use Tests\{Fixture, Site};

use function Tests\show;

$schema = Fixture::schema();
$web = WebServer::start(workers: 4);
$web->script('index.php', 'require ' . var_export(__DIR__ . '/page.inc', true) . ';');
$site = new Site("$web->url/", $schema);
$site->showThatWorkersShare();
$site->showRunsForCrowd('a crowd', 'SELECT SUM(qty) + 0e0 FROM item', 4);

$web->fpm->restart();
$site->show('after a restart');
$site->show('and then');

$id = 10;
$miss = function () use ($site, &$id) {
    return $site->read('SELECT qty FROM item WHERE id = ' . $id++, first: ['SELECT id FROM item']);
};
$page = Wait::until(fn () => ($page = $miss())['waits'] === 0 ? $page : null, 'a miss with no wait');
show('a quick miss', $page['outcome'], $page['waits']);
$site->show('is stored', 'SELECT qty FROM item WHERE id = ' . ($id - 1));

// Every worker has the table's record, and the shape is quick.
array_map($miss, range(1, 20));
$db = $schema->database();
$db->execute('RENAME TABLE item TO stock');
$db->execute('CREATE VIEW item AS SELECT * FROM stock');
foreach ([7, 8] as $qty) {
    $db->execute("UPDATE stock SET qty = $qty WHERE id = 2");
    $values = array_map(fn () => $site->read('SELECT qty FROM item WHERE id = 2')['value'], range(1, 8));
    show('the table has become a view', array_unique($values));
}
?>
--EXPECT--
a worker that never ran it: 5 "from the host tier" 0
after a write: [6]
a crowd: [13] 1
after a restart: 6 "from a cache server" 0
and then: 6 "from the host tier" 0
a quick miss: "miss" 0
is stored: null "from the host tier" 0
the table has become a view: [7]
the table has become a view: [8]
