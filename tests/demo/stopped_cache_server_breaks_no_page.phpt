--TEST--
With any cache server stopped, or all, every page loads and is fresh, and the cluster page says which
--SKIPIF--
<?php require __DIR__ . '/skip_without_fpm.inc'; ?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';
require __DIR__ . '/Visitor.inc';

use DemoTest\Visitor;

$visitor = new Visitor();
$check = function (string $situation, int $price) use ($visitor) {
    $pages = array_map($visitor->get(...), [...Visitor::PAGES, '/prices', '/compare', '/cluster']);
    $visitor->post('/prices', ['product' => 1, 'price' => $price]);
    preg_match_all('/<b class="(up|down)">/', end($pages)->body, $health);
    echo "$situation: ", implode(',', array_unique(array_column($pages, 'status'))), ' ';
    echo $visitor->sees('price'), ' ', $visitor->sees('price'), ' ', implode(' ', $health[1]), "\n";
};

array_map($visitor->warm(...), Visitor::PAGES);
$cluster = $visitor->get('/cluster');
echo Visitor::text($cluster, '//dl'), "\n", Visitor::text($cluster, '//table[@class="slabs"]/tr'), "\n";
foreach (['a fourth joins' => '/cluster', 'the second leaves' => '/cluster?leaves=2'] as $change => $path) {
    preg_match_all('/(\d+)% of keys move/', $visitor->get($path)->body, $shares);
    [$ketama, $modulo] = $shares[1];
    [$least, $byChance] = $path === '/cluster' ? [25, 75] : [33, 67];
    echo "$change: ", json_encode([abs($ketama - $least) < 10, abs($modulo - $byChance) < 4]), "\n";
}

foreach ($visitor->stack->servers as $number => $server) {
    $server->kill();
    $check("without $number", 10 + $number);
    $server->restart();
}
array_map(fn ($server) => $server->kill(), $visitor->stack->servers);
$check('without any', 20);

$visitor->stack->schema->sql('DROP TABLE reviews');
$response = $visitor->get('/product/1');
echo $response->status, ' ', Visitor::text($response, '//h1'), "\n";
?>
--EXPECTF--
Items%d Connections%d Evictions0
%sB %sB
a fourth joins: [true,true]
the second leaves: [true,true]
without 0: 200 $10.00 $10.00 down up up
without 1: 200 $11.00 $11.00 up down up
without 2: 200 $12.00 $12.00 up up down
without any: 200 $20.00 $20.00 down down down
503 The database failed
