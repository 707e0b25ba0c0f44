--TEST--
Rows that PHP holds survive a write, eviction and a change of settings, and the tier keeps to its budget
--INI--
selectcache.local_size=256K
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function SelectCache\stats;
use function Tests\{show, warm};

use const Tests\WRITE;

$db = Fixture::schema()->database();
$read = fn (int $n) => $db->query('SELECT qty, REPEAT(?, 500) AS text FROM item ORDER BY id', [$n]);
$remembered = function () use ($read) {
    static $rows;

    return $rows ??= warm(fn () => $read(0));
};
$remembered();
$db->execute(WRITE);

$held = [];
$largest = 0;
for ($n = 1; $n <= 200; $n++) {
    warm(fn () => $read($n));
    $held[$n] = $read($n);
    $largest = max($largest, stats()['local_bytes']);
}
show('within the budget', $largest > 128 * 1024, $largest <= 256 * 1024, stats()['local_entries'] < 200);
$local = stats()['local_hits'];
$read(200);
show('still local hits, as copies', stats()['local_hits'] - $local);

ini_set('selectcache.namespace', 'another');
$read(1);
unset($db, $read);
$whole = fn (array $rows, int $n) => $rows[0] === ['qty' => 6, 'text' => str_repeat("$n", 500)];
show('intact', count(array_filter($held, $whole, ARRAY_FILTER_USE_BOTH)), $remembered()[0]['qty']);

// These are used last of all.
stream_wrapper_register($held[1][0]['text'], stdClass::class);
stream_wrapper_register(uniqid(), stdClass::class);
ob_start(fn (string $output) => $output . 'at the very end: ' . $held[1][0]['text'][499] . "\n");
?>
--EXPECT--
within the budget: true true true
still local hits, as copies: 1
intact: 200 5
at the very end: 1
