--TEST--
In Chromium: search, the bar, the switch, a price, an order, the charts, and no page wider than a phone
--SKIPIF--
<?php require __DIR__ . '/skip_without_fpm.inc'; ?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';
require __DIR__ . '/Visitor.inc';
require __DIR__ . '/Browser.inc';

use DemoTest\{Browser, Visitor};
use Harness\Wait;

$visitor = new Visitor();
$browser = new Browser($visitor->web->url);

$browser->open('/');
$browser->type('[name=q]', 'lanterns');
$browser->follow('[role=search] button');
echo $browser->text('.lead'), "\n";
$browser->follow('.cards a');

$browser->follow('.price a');
$browser->type('[name=price]', '19,90');
$browser->follow('.editor button');
echo $browser->text('#price'), "\n";

$stock = $browser->text('#stock');
$browser->type('[name=quantity]', '2');
$browser->follow('.product button');
echo $browser->text('.notice'), "\n", $stock - $browser->text('#stock'), " fewer in stock\n";

$visitor->warm('/category/2');
$browser->open('/category/2');
echo "closed: [{$browser->text('.log td')}]\n";
$browser->click('.bar summary b');
echo "open: [{$browser->text('.log td')}]\n";
$browser->follow('.switch [href$=pages]');
echo $browser->text('.bar summary b'), "\n";
// The order's invalidation is repeated after some seconds, which can cost one more miss.
Wait::until(function () use ($browser) {
    $browser->open('/category/2');

    return !str_starts_with($browser->text('.bar summary b'), 'Built');
}, 'a stored page');
echo strtr($browser->text('.bar summary'), "\n", ' '), "\n";
$browser->follow('.switch [href$=off]');
$browser->open('/category/2');
echo $browser->text('.bar .hit'), "\n";

$browser->follow('.bar [href="/compare"]');
Wait::until(fn () => preg_match('/^(Done|Stopped)/', $browser->text('#status')), 'the comparison');
echo $browser->text('#status'), ' ', $browser->evaluate('document.querySelectorAll("#time rect").length'), " bars\n";
echo $browser->text('#queries .gain'), "\n";
$browser->open('/category/2');
echo 'Still off: ', $browser->text('.bar .hit'), "\n";

$browser->resize(360, 740);
foreach ([...Visitor::PAGES, '/prices', '/cluster'] as $path) {
    $browser->open($path);
    echo $browser->evaluate('document.documentElement.scrollWidth'), ' ';
}
// The labels under the hit ratio's bars, and the bar's links, have room.
$crowded = '[...document.querySelectorAll(".history li, .bar nav")].filter((box) => box.scrollWidth > box.clientWidth)';
echo $browser->evaluate("$crowded.length"), ' ';
echo json_encode($browser->complaints()), "\n";
?>
--EXPECTF--
40 matches for “lanterns”
$19.90
Thank you. Order 1921 is placed: 2 items for $39.80. The stock below already shows it.
2 fewer in stock
closed: []
open: [hit]
Built in %f ms
%f ms whole page from the page cache
0 of 7 cached
Done: 180 page loads. 12 bars
30 saved
Still off: 0 of 7 cached
360 360 360 360 360 360 0 []
