--TEST--
A worker shares rows without a copy however many were replaced before, and those that it holds stay as they were
--INI--
selectcache.local_size=256K
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function SelectCache\{beginRequest, stats};
use function Tests\{show, warm, write};

$db = Fixture::schema()->database();
$read = fn (int $n) => $db->query('SELECT qty, REPEAT(?, 2000) AS text FROM item ORDER BY id', [$n]);
$isShared = function (int $n) use ($read): bool {
    $first = warm(fn () => $read($n));
    $before = memory_get_usage();
    $second = $read($n);

    return memory_get_usage() - $before < 1000 && $first === $second;
};

$held = [warm(fn () => $read(0))];
$shared = $largest = 0;
for ($n = 1; $n <= 100; $n++) {
    beginRequest();
    $n % 10 === 0 && $db->execute(write($n));
    $shared += $isShared($n);
    $held[$n] = $read($n);
    $largest = max($largest, stats()['local_bytes']);
}
show('shared', $shared);
show('within the budget', $largest > 128 * 1024, $largest <= 256 * 1024);

$changed = $read(100);
$changed[0]['text'][0] = 'x';
foreach ($changed as &$row) {
    $row['qty'] = -1;
}
$first = $db->queryRow('SELECT qty, REPEAT(?, 2000) AS text FROM item ORDER BY id', [100]);
$first['qty']++;
gc_collect_cycles();
show("a change is the application's own", $read(100)[0]['qty'], $read(100)[0]['text'][0]);

ini_set('selectcache.namespace', 'another');
$read(1);
beginRequest();
$whole = fn (array $rows, int $n) => $rows[0] === ['qty' => $n - $n % 10 ?: 5, 'text' => str_repeat("$n", 2000)];
show('intact', count(array_filter($held, $whole, ARRAY_FILTER_USE_BOTH)));

// The tier is far larger than memory_limit here.
ini_set('selectcache.local_size', '1G');
ini_set('memory_limit', '16M');
for ($n = 1; $n <= 150; $n++) {
    beginRequest();
    $rows = warm(fn () => $db->query('SELECT REPEAT("x", 50000) AS text, ? AS n FROM item', [$n]));
}
show('results of 150 KB under a limit of 16 MB', $rows[0]['n']);
?>
--EXPECT--
shared: 100
within the budget: true true
a change is the application's own: 100 "1"
intact: 101
results of 150 KB under a limit of 16 MB: 150
