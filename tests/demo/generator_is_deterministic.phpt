--TEST--
The generator gives the same consistent shop every time, at the scale asked for
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{DatabaseServer, ShopStack};

$database = DatabaseServer::shared();
$contents = function () use ($database) {
    $database->sql('DROP DATABASE IF EXISTS shop');
    ShopStack::createSchema($database, 1200);
    $read = fn ($table) => $database->sql("SELECT * FROM $table ORDER BY 1, 2");

    return array_map($read, ['products', 'reviews', 'orders', 'order_lines']);
};
$first = $contents();
echo implode(' ', array_map(count(...), $first)), "\n";
var_dump($first === $contents());

// The generator runs without foreign key checks.
print_r($database->sql('SELECT
    (SELECT COUNT(*) FROM products JOIN brands b ON b.id = brand_id JOIN categories c ON c.id = category_id) AS goods,
    (SELECT COUNT(*) FROM order_lines JOIN orders o ON o.id = order_id JOIN products p ON p.id = product_id) AS sales,
    (SELECT SUM(review_count) FROM products) AS reviews')[0]);

preg_match_all('/<symbol id="(\w+)"/', file_get_contents(__DIR__ . '/../../demo-app/public/pictures.svg'), $drawn);
var_dump($drawn[1] === array_column($database->sql('SELECT picture FROM categories ORDER BY id'), 'picture'));
?>
--EXPECT--
1200 2400 2400 6000
bool(true)
Array
(
    [goods] => 1200
    [sales] => 6000
    [reviews] => 2400
)
bool(true)
