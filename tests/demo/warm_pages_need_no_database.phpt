--TEST--
A warm page sends nothing to the database, equals the uncached page, and its bar says so
--SKIPIF--
<?php require __DIR__ . '/skip_without_fpm.inc'; ?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';
require __DIR__ . '/Visitor.inc';

use DemoTest\Visitor;

$visitor = new Visitor();
foreach (Visitor::PAGES as $path) {
    $query = $path . (str_contains($path, '?') ? '&' : '?');
    $visitor->warm($path);
    $isSame = $visitor->get("{$query}bar=off")->body === $visitor->get("{$query}bar=off&cache=off")->body;
    echo $path, $isSame ? ' is the same; ' : ' differs; ', $visitor->selectsFor("{$query}cache=off"), ' SELECTs; ';
    echo Visitor::text($visitor->get($path), '//summary/span'), "\n";
}

$rowOf = fn ($response) => Visitor::text($response, '//div[@class="log"]//tbody/tr');
$miss = $visitor->get('/product/2');
echo $rowOf($miss), "\n", $miss->header('Server-Timing'), "\n";
echo $rowOf($visitor->get('/product/2')), "\n";
$warm = $visitor->get('/product/2');
echo Visitor::text($warm, '//summary/span[2]'), ': ', Visitor::text($warm, '//tbody/tr[last()]'), "\n";
$off = $visitor->get('/product/2?cache=OFF');
echo $rowOf($off), "\n";
$switched = $visitor->get('/category/1?page=2&cache=on&switch=OFF');
echo $switched->header('Location'), ' ', $switched->header('Set-Cookie'), "\n";
echo $visitor->get('//elsewhere.invalid/?switch=on')->header('Location'), "\n";
echo Visitor::text($visitor->web->get('/', ['Cookie: cache=off']), '//summary/span'), "\n";
echo Visitor::text($visitor->web->get('/?cache=on', ['Cookie: cache=off']), '//summary/span'), "\n";
?>
--EXPECTF--
/ is the same; 30 SELECTs; 30 of 30 cached
/category/1 is the same; 7 SELECTs; 5 of 5 cached
/product/1 is the same; 5 SELECTs; 3 of 3 cached
/search?q=kettle is the same; 3 SELECTs; 3 of 3 cached
miss %s µs %s 127.0.0.1:%d 2 SELECT p.id, %s
page;dur=%f, queries;desc=5, database;desc=4
hit %s µs %S127.0.0.1:%d 2 SELECT p.id, %s
2 of 2 fragments kept: hit %s µs %s HTML more from maker %d than product 2, from %s.products%S
bypass %s µs %s – 2 SELECT p.id, %s
/category/1?page=2 cache=off; Path=/; HttpOnly; SameSite=Lax
/elsewhere.invalid/
0 of 30 cached
30 of 30 cached
