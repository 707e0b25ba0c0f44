--TEST--
With the switch on Pages, visitors share whole pages but not their forms, and a new price shows on the next request
--SKIPIF--
<?php require __DIR__ . '/skip_without_fpm.inc'; ?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';
require __DIR__ . '/Visitor.inc';

use DemoTest\Visitor;
use Harness\Wait;

$visitor = new Visitor();
$database = $visitor->stack->schema->server;
$tokens = ['Ann' => str_repeat('a', 32), 'Bob' => str_repeat('b', 32)];
$visit = fn (string $name, string $path) => $visitor->web->get($path, [
    "Cookie: cache=pages; token=$tokens[$name]; _ga=$name",
    "User-Agent: $name's browser",
]);
$verdict = fn ($response) => strtok($response->header('X-SelectCache') ?? 'none', ';');
$store = fn (string $path) => Wait::until(fn () => $verdict($visit('Ann', $path)) === 'hit', "$path to be stored", 20);

foreach (Visitor::PAGES as $path) {
    $query = $path . (str_contains($path, '?') ? '&' : '?') . 'bar=off';
    array_map($store, [$path, $query]);
    $selects = $database->countDuring(function () use ($visit, $query, &$page) {
        $page = $visit('Bob', $query);
    });
    $uncached = $visit('Bob', "$query&cache=off")->body;
    $isSame = $page->body === $uncached && !str_contains($page->body, $tokens['Ann']);
    echo "$path, for another visitor: {$verdict($page)}, $selects SELECTs, ", $isSame ? 'the same' : 'differs', "\n";
}

$timing = fn ($response) => implode(', ', preg_grep('/^Server-Timing: selectcache/', $response->headerLines));
echo $timing($visit('Ann', '/')), "\n", $timing($visit('Ann', '/category/2')), "\n";

$cheapest = '/category/1?sort=cheapest';
foreach (['0.99', '0.98'] as $price) {
    array_map($store, ['/product/1', $cheapest]);
    $visitor->post('/prices', ['product' => 1, 'price' => $price]);
    $selects = $database->countDuring(function () use ($visit, &$page) {
        $page = $visit('Ann', '/product/1');
    });
    echo Visitor::text($page, '//*[@id="price"]'), " {$verdict($page)}, ", $selects > 0 ? 'from the database; ' : '; ';
    echo Visitor::text($visit('Bob', $cheapest), '//div[@class="cards"]/a/b'), "\n";
}

echo 'The cluster page: ', $verdict($visit('Ann', '/cluster')), ' ', $verdict($visit('Ann', '/cluster')), "\n";
$newcomers = array_map(fn () => $visitor->web->get('/product/1', ['Cookie: cache=pages']), range(1, 3));
echo count(array_unique(array_map(fn ($page) => $page->header('Set-Cookie'), $newcomers))), " newcomers' tokens\n";
echo 'With the switch on Queries: ', $verdict($visitor->get('/')), "\n";
?>
--EXPECTF--
/, for another visitor: hit, 0 SELECTs, the same
/category/1, for another visitor: hit, 0 SELECTs, the same
/product/1, for another visitor: miss, 0 SELECTs, the same
/search?q=kettle, for another visitor: hit, 0 SELECTs, the same
Server-Timing: selectcache;dur=%f;desc="hits=0 misses=0 bypasses=0", selectcache-page;dur=%f
Server-Timing: selectcache;dur=%f;desc="hits=%d misses=%d bypasses=0"
$0.99 miss, from the database; $0.99
$0.98 miss, from the database; $0.98
The cluster page: miss miss
3 newcomers' tokens
With the switch on Queries: none
