--TEST--
The cluster page shows the hit ratio over time, the costliest reads, the write that made them miss, and the host tier
--SKIPIF--
<?php require __DIR__ . '/skip_without_fpm.inc'; ?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';
require __DIR__ . '/Visitor.inc';

use DemoTest\Visitor;
use Harness\{CacheServer, Wait};

$visitor = new Visitor();
echo Visitor::text($visitor->get('/cluster'), '//*[@id="writes"]/p'), "\n";
$visitor->warm('/product/1');
$price = 100;
$page = Wait::until(function () use ($visitor, &$price) {
    $visitor->post('/prices', ['product' => 1, 'price' => ++$price]);
    array_map($visitor->get(...), Visitor::PAGES);
    $page = $visitor->get('/cluster');
    $writes = (string) Visitor::text($page, '//*[@id="writes"]');

    return str_contains($writes, 'UPDATE') && str_contains($writes, '× SELECT') ? $page : null;
}, 'the workers to report');
echo Visitor::text($page, '//*[@class="statistics"]//h2'), "\n";
echo substr_count($page->body, '<rect y='), " bars\n";
echo Visitor::text($page, '//*[@id="reads"]//code'), "\n";
echo Visitor::text($page, '//*[@id="writes"]//code[contains(., "UPDATE")]'), "\n";

$held = fn () => (int) Visitor::text($visitor->get('/cluster'), '//*[@id="host-tier"]/progress/@value');
$before = $held();
$body = $visitor->get('/category/3?bar=off')->body;
$cards = strlen(strstr(strstr($body, '<div class="cards">'), '</div>', true));
echo Visitor::text($page, '//*[@id="host-tier"]/p'), '; a new fragment is in it: ';
var_dump($before > 0 && $cards > 1000 && $held() - $before > $cards);

// A name is text, and cannot turn the line around.
ini_set('selectcache.servers', CacheServer::addresses($visitor->stack->servers));
$db = $visitor->stack->schema->database();
$table = "`<i>\u{202e}odd`";
$db->execute('SET NAMES utf8mb4');
$db->execute("CREATE TABLE $table (id INT)");
$page = Wait::until(function () use ($visitor, $db, $table) {
    $db->query("SELECT id FROM $table");
    $db->execute("INSERT INTO $table VALUES (1)");
    SelectCache\beginRequest();
    $page = $visitor->get('/cluster');

    return str_contains($page->body, 'odd` VALUES') ? $page : null;
}, 'the odd table');
echo Visitor::text($page, '//*[@id="writes"]//code[contains(., "odd")]'), "\n";
var_dump(str_contains($page->body, "\u{202e}"));
?>
--EXPECTF--
No write has caused a miss. Buy something, and look at its page again.
Hit ratio %d% of %s reads, which saved the database %s
12 bars
SELECT %s
UPDATE products SET price = ? WHERE id = ?
%f KB of %f MB; a new fragment is in it: bool(true)
INSERT INTO `<i> odd` VALUES (?)
bool(false)
