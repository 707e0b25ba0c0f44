--TEST--
Expired items go without being asked for, and CAS values do not survive a restart
--FILE--
<?php
namespace ServerTest;

use Harness\Wait;

require __DIR__ . '/server.inc';

$server = start();
$value = str_repeat('x', 500);
$server->command(implode("\r\n", array_map(fn ($key) => "ms $key 500 T1 q\r\n$value", range(1, 9000))));
Wait::until(fn () => $server->stats('slabs')['total_malloced'] === 0, 'the pages to return');
$stats = $server->stats();
check('all of it is free', [$stats['curr_items'], $stats['bytes'], $stats['crawler_reclaimed']] === [0, 0, 9000]);

$tokens = [];
foreach (range(1, 3) as $start) {
    $server->restart();
    $tokens[] = (int) substr($server->command("ms a 1 c\r\nx"), strlen('HD c'));
}
check('each start has new CAS values', count(array_unique($tokens)) === 3 && min($tokens) > 0, $tokens);
check('which a float holds exactly', max($tokens) < 2 ** 53, $tokens);
check('so an old one is refused', $server->command("cas a 0 0 1 $tokens[0]\r\ny") === "EXISTS\r\n");
?>
--EXPECT--
all of it is free
each start has new CAS values
which a float holds exactly
so an old one is refused
