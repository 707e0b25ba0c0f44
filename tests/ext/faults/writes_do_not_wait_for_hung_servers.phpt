--TEST--
With both clock servers hung, no write of the pool waits for them after the first timeout
--SKIPIF--
<?php require __DIR__ . '/../../demo/skip_without_fpm.inc'; ?>
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{Time, WebServer};
use Tests\Fixture;

use function Tests\{awaitHit, expect, logToFile, show};

use const Tests\READ;

Time::control();
logToFile();
$schema = Fixture::schema();
$db = $schema->database();
$web = WebServer::start(ini: ['selectcache.timeout_ms' => 400], workers: 4);
$web->script('index.php', '$db = new SelectCache\Database(...' . var_export($schema->login(), true) . ');' . <<<'PHP'
    $db->execute('UPDATE item SET qty = ? WHERE id = 1', [(int) $_GET['qty']]);
    $qty = $db->queryValue('SELECT qty FROM item WHERE id = 1');
    echo json_encode(['qty' => $qty, 'worker' => getmypid()] + SelectCache\stats());
    PHP);
$page = function (int $qty) use ($web): array {
    $page = $web->get("/?qty=$qty")->json();
    expect($qty, $page['qty'], 'the row');

    return $page;
};
array_map($page, range(10, 17));
awaitHit($schema, fn () => $db->queryValue(READ));

array_map(fn ($server) => $server->pause(), Fixture::$servers);
$start = hrtime(true);
$first = $page(20);
show('the first page', $first['waits'] > 0, $first['failures']);

$pages = array_map($page, range(21, 40));
$waits = array_sum(array_column($pages, 'waits'));
// One trial is allowed in each second that has passed.
show('waits of the next 20', $waits <= intdiv(hrtime(true) - $start, 1_000_000_000) ? 'none' : $waits);
show('they had several workers', count(array_unique(array_column($pages, 'worker'))) > 1);

array_map(fn ($server) => $server->resume(), Fixture::$servers);
Time::advance(2);
show('another host, once the servers go on', $db->queryValue(READ));
?>
--EXPECT--
the first page: true 2
waits of the next 20: "none"
they had several workers: true
another host, once the servers go on: 40
