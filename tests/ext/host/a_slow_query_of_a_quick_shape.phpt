--TEST--
A crowd runs an outdated slow query once, though most queries of its shape are quick
--SKIPIF--
<?php require __DIR__ . '/../../demo/skip_without_fpm.inc'; ?>
--FILE--
<?php

require __DIR__ . '/Site.inc';

use Harness\WebServer;
use Tests\{Fixture, Site};

use function Tests\{expect, write};

$rows = implode(', ', array_map(fn ($n) => "($n, 1, $n)", range(4, 1000)));
$schema = Fixture::schema("INSERT INTO item (id, shelf_id, qty) VALUES $rows;");
$web = WebServer::start(workers: 4, ini: ['selectcache.local_size' => 0, 'selectcache.lease_ms' => 30_000]);
$web->script('index.php', substr(file_get_contents(__DIR__ . '/page.inc'), strlen('<?php')));
$site = new Site("$web->url/", $schema);
$pairs = fn (int $from) => "SELECT COUNT(*) FROM item a JOIN item b ON a.qty + b.qty > 0 WHERE a.id >= $from";

$site->read($pairs(1));
foreach (range(2001, 2040) as $from) {
    expect('miss', $site->read($pairs($from))['outcome'], 'a quick one');
}
$schema->database()->execute(write(6));
$site->showRunsForCrowd('the value, and its runs', $pairs(1), 4);
?>
--EXPECT--
the value, and its runs: [999999] 1
