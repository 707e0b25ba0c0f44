--TEST--
A new price and an order show on the very next load, and refused ones change nothing
--SKIPIF--
<?php require __DIR__ . '/skip_without_fpm.inc'; ?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';
require __DIR__ . '/Visitor.inc';

use DemoTest\Visitor;

$visitor = new Visitor();
$visitor->stack->schema->sql('UPDATE products SET stock = 5 WHERE id = 1');
$cheapest = '/category/1?sort=cheapest';
array_map($visitor->warm(...), ['/product/1', $cheapest]);

echo $visitor->post('/prices', ['product' => 1, 'price' => '0.99'])->header('Location'), "\n";
echo $visitor->sees('price'), ' ', Visitor::text($visitor->get($cheapest), '//div[@class="cards"]/a/b'), "\n";

echo "With the cache off:\n";
$visitor->post('/prices?cache=off', ['product' => 1, 'price' => '7']);
echo $visitor->sees('price'), "\n";

echo "As people type:\n";
foreach ([' $1,299.00 ', '12,5', '.5', '$ 24.', '1,299', '0', '-3', '1.234', '100000', 'free', ''] as $typed) {
    $response = $visitor->post('/prices', ['product' => 1, 'price' => $typed]);
    echo "[$typed] $response->status {$visitor->sees('price')}\n";
}
echo Visitor::text($response, '//*[@role="alert"]'), "\n";

echo "Orders:\n";
$soldBefore = (int) $visitor->sees('sold');
foreach (['2', '4', '0', '1.5', ' 3 '] as $quantity) {
    $response = $visitor->post('/product/1', ['quantity' => $quantity]);
    $page = $response->status === 303 ? $visitor->get($response->header('Location')) : $response;
    echo Visitor::text($page, '//p[contains(@class, "notice")]'), ' (', $visitor->sees('stock') ?? 'sold out', ")\n";
}
echo (int) $visitor->sees('sold') - $soldBefore, " more sold\n";
echo json_encode($visitor->stack->schema->sql('SELECT * FROM order_lines WHERE order_id > 1920')), "\n";
?>
--EXPECTF--
/product/1?saved=price
$0.99 $0.99
With the cache off:
$7.00
As people type:
[ $1,299.00 ] 303 $1299.00
[12,5] 303 $12.50
[.5] 303 $0.50
[$ 24.] 303 $24.00
[1,299] 422 $24.00
[0] 422 $24.00
[-3] 422 $24.00
[1.234] 422 $24.00
[100000] 422 $24.00
[free] 422 $24.00
[] 422 $24.00
Give a price from 0.01 to 99999.99, such as 24.50.
Orders:
Thank you. Order 1921 is placed: 2 items for $48.00. The stock below already shows it. (3)
We do not have that many in stock, so nothing was ordered. (3)
The quantity must be a whole number from 1. (3)
The quantity must be a whole number from 1. (3)
Thank you. Order 1922 is placed: 3 items for $72.00. The stock below already shows it. (sold out)
5 more sold
[{"order_id":1921,%s"quantity":2,"unit_price":"24.00"},{"order_id":1922,%s"quantity":3,"unit_price":"24.00"}]
