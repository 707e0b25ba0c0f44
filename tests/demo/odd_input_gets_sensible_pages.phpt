--TEST--
Bad ids and odd search text get sensible pages, text stays text, and other sites cannot post
--SKIPIF--
<?php require __DIR__ . '/skip_without_fpm.inc'; ?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';
require __DIR__ . '/Visitor.inc';

use DemoTest\Visitor;

$visitor = new Visitor();
$markup = '<b id="leak">"\'&';
$visitor->stack->schema->sql('UPDATE products SET name = ? WHERE id = 1', ["Zebra $markup"]);
$visitor->stack->schema->sql('UPDATE brands SET name = CONCAT(?, id), city = ?', [$markup, $markup]);
$visitor->stack->schema->sql('UPDATE reviews SET body = ?, author = ?', [$markup, $markup]);

$paths = [
    '/product/0', '/product/abc', '/product/99999999999999999999', '/product/1/x', '/category/-1', '/category/25',
    '/nowhere', '/prices?product=x', '/category/1/', '/category/1?page=999&sort=x', '/category/1?brand=77&page[]=1',
    '/cluster?leaves=9',
];
foreach ($paths as $path) {
    $response = $visitor->get($path);
    echo rtrim("$path $response->status " . Visitor::text($response, '//h1') . ' '
        . Visitor::text($response, '//nav[@class="paging"]/span')), "\n";
}

$searches = [
    '  LANTERNS ', 'the lantern', '+lantern* -(@"', 'zebra', 'qqqq', '', '% _', "\xff\0", str_repeat('a ', 60),
];
foreach ($searches as $text) {
    echo Visitor::text($visitor->get('/search?q=' . urlencode($text)), '//p[@class="lead"]'), "\n";
}
echo $visitor->get('/search?q[]=x')->status, "\n";

$pages = array_map($visitor->get(...), [...Visitor::PAGES, '/prices', '/search?q=zebra' . urlencode($markup)]);
$pages[] = $visitor->post('/prices', ['product' => 1, 'price' => $markup]);
echo 'Escaped on ', count(array_filter($pages, fn ($page) => str_contains($page->body, htmlspecialchars($markup))));
echo ' pages, raw on ', count(array_filter($pages, fn ($page) => str_contains($page->body, '<b id="leak"'))), "\n";

$price = $visitor->sees('price');
$cookie = 'Cookie: token=' . Visitor::TOKEN;
$form = ['product' => 1, 'price' => '1', 'quantity' => 1];
foreach (['/prices', '/product/1'] as $path) {
    echo implode(' ', array_column([
        $visitor->web->post($path, $form),
        $visitor->web->post($path, $form + ['token' => ''], ['Cookie: token=']),
        $visitor->web->post($path, $form + ['token' => strrev(Visitor::TOKEN)], [$cookie]),
        $visitor->web->post($path, $form + ['token' => Visitor::TOKEN], [$cookie, 'Sec-Fetch-Site: same-site']),
    ], 'status')), "\n";
}
var_dump($visitor->sees('price') === $price);
echo $visitor->post('/product/5000', ['quantity' => 1])->status, "\n";
?>
--EXPECT--
/product/0 404 No such product
/product/abc 404 No such product
/product/99999999999999999999 404 No such product
/product/1/x 404 No such product
/category/-1 404 No such category
/category/25 404 No such category
/nowhere 404 No such page
/prices?product=x 404 No such product
/category/1/ 200 Kettles Page 1 of 4
/category/1?page=999&sort=x 200 Kettles Page 4 of 4
/category/1?brand=77&page[]=1 200 Kettles Page 1 of 1
/cluster?leaves=9 200 Cache cluster
40 matches for “LANTERNS”
40 matches for “the lantern”
40 matches for “+lantern* -(@"”
1 match for “zebra”
Nothing matches “qqqq”. Try lamp, or fewer words.
Search for a word of at least 3 letters.
Search for a word of at least 3 letters.
Search for a word of at least 3 letters.
Search for at most 80 characters.
200
Escaped on 7 pages, raw on 0
403 403 403 403
403 403 403 403
bool(true)
404
