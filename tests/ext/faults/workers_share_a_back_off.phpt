--TEST--
A hung clock server costs a pool of 128 lightly loaded workers a few timeouts, and still gets their ticks
--SKIPIF--
<?php require __DIR__ . '/../../demo/skip_without_fpm.inc'; ?>
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, Clocks, Time, Wait, WebServer};
use Tests\Fixture;

use function Tests\{expect, show};

Time::control();
[$hung, $sound] = CacheServer::cluster(2);
$schema = Fixture::schema();
$web = WebServer::start(workers: 128, ini: [
    'selectcache.servers' => $sound->address,
    'selectcache.clock_servers' => "$hung->address,$sound->address",
    'selectcache.timeout_ms' => 400,
]);
$web->script('index.php', '$db = new SelectCache\Database(...' . var_export($schema->login(), true) . ');' . <<<'PHP'
    if (isset($_GET['qty'])) {
        $db->execute('UPDATE item SET qty = ? WHERE id = 1', [(int) $_GET['qty']]);
    }
    $qty = $db->query('SELECT qty FROM item WHERE id = 1')[0]['qty'];
    echo json_encode(['qty' => $qty, 'worker' => getmypid(), 'failures' => SelectCache\stats()['failures']]);
    PHP);
$page = fn (string $query = '') => json_decode($web->get("/$query")->body, true, flags: JSON_THROW_ON_ERROR);

$page();
$isTicked = (new Clocks($hung))->watch('test.item');
$hung->pause();
$start = hrtime(true);
$pages = [];
foreach (range(0, 39) as $n) {
    $pages[] = $page($n % 10 === 5 ? "?qty=$n" : '');
    expect(max(5, intdiv($n + 5, 10) * 10 - 5), end($pages)['qty'], "page $n");
    Time::advance(0.03);
}
// The trials come 1, 3, 7... seconds after the first timeout.
$allowed = 1 + (int) log(1 + (hrtime(true) - $start) / 1e9, 2);
$timeouts = array_sum(array_column($pages, 'failures'));
show('most pages had a worker of their own', count(array_unique(array_column($pages, 'worker'))) > 20);
show('few timeouts', $timeouts >= 1 && $timeouts <= $allowed ?: $timeouts);

// No page runs meanwhile, so the ticks were sent during the back-off.
$hung->resume();
Wait::until($isTicked, 'the ticks to arrive');

// Five pages in a row, and so several workers, read from it again.
Time::advance(16); // the longest back-off
$inARow = 0;
Wait::until(function () use ($page, $hung, &$inARow) {
    $bytes = $hung->stats()['bytes_read'];
    $idle = $hung->stats()['bytes_read'] - $bytes;
    expect(35, $page()['qty'], 'afterwards');
    $inARow = $hung->stats()['bytes_read'] - $bytes > 2 * $idle ? $inARow + 1 : 0;

    return $inARow === 5;
}, 'the back-off to end');
?>
--EXPECT--
most pages had a worker of their own: true
few timeouts: true
