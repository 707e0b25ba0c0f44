--TEST--
The reports have the fields that monitoring tools read, and count as memcached does
--FILE--
<?php
namespace ServerTest;

use Harness\{CacheServer, Programs};

require __DIR__ . '/server.inc';

$ours = start(['-m', 32, '-c', 100]);
$stock = CacheServer::start(['-m', 32, '-c', 100], Programs::installed('memcached'));
$traffic = 'set a 0 0 1|1|set b 0 0 1|x|add a 0 0 1|y|get a z|incr a 1|incr z 1|decr a 1|decr z 1|touch a 0|touch z 0|'
    . 'cas a 0 0 1 99|2|cas z 0 0 1 99|2|delete b|delete z|mg a v|mg z v|ms c 1|x|md c|'
    . 'gat 0 a z|mg a T0|mg z T0|me a|me z|ma z|flush_all 100000';
$figures = array_map(function ($server) use ($traffic) {
    $server->command(str_replace('|', "\r\n", $traffic));
    $pattern = '/^(cmd_(get|set|flush|touch|meta)|(get|delete|incr|decr|cas|touch)_(hits|misses|badval)'
        . '|curr_items|evictions|limit_maxbytes|max_connections|threads)$/';

    return array_filter($server->stats(), fn ($name) => preg_match($pattern, $name), ARRAY_FILTER_USE_KEY);
}, [$ours, $stock]);
check('the counters equal those of memcached', count($figures[1]) === 23 && $figures[0] == $figures[1], $figures);
// Releases of memcached disagree on this one. 1.6.18 counts 3.
check('and so does total_items', $ours->stats()['total_items'] === 3, $ours->stats());

$wanted = [
    '' => 'pid uptime time version rusage_user rusage_system curr_connections total_connections rejected_connections
        bytes bytes_read bytes_written reclaimed conn_yields listen_disabled_num accepting_conns expired_unfetched',
    'settings' => 'maxbytes maxconns tcpport evictions growth_factor num_threads item_size_max lru_crawler',
    'slabs' => 'chunk_size chunks_per_page total_pages total_chunks used_chunks free_chunks free_chunks_end get_hits
        cmd_set delete_hits incr_hits decr_hits cas_hits cas_badval touch_hits active_slabs total_malloced',
    'items' => 'number age mem_requested evicted evicted_nonzero evicted_time outofmemory tailrepairs reclaimed',
];
$missing = [];
foreach ($wanted as $group => $names) {
    $present = preg_replace('/.*:/', '', array_keys($ours->stats($group)));
    $missing = [...$missing, ...array_diff(preg_split('/\s+/', $names), $present)];
}
check('no field is missing', $missing === [], $missing);

$reply = $ours->command('stats reset');
$stats = $ours->stats();
check('a reset clears events', $reply === "RESET\r\n" && $stats['cmd_get'] === 0 && $stats['total_items'] === 0);
check('but not levels', $stats['curr_items'] === 1 && $stats['bytes'] === 36 + 1 + 1, $stats);

$ours->command(implode("\r\n", array_map(fn ($key) => set("key/$key", 'value', ' noreply'), range(1, 5000))));
$lines = explode("\n", $ours->command('lru_crawler metadump all'));
check('metadump lists each item once', count(array_unique(preg_grep('/^key=key%2F\d+ exp=-1 /', $lines))) === 5000);
$class = preg_replace('/.*cls=(\d+).*/s', '$1', $ours->command('me key/1'));
$dump = $ours->command("stats cachedump $class 7");
check('cachedump keeps to its limit', substr_count($dump, 'ITEM ') === 7 && str_ends_with($dump, "END\r\n"), $dump);

$reply = $ours->command("slabs automove 0\r\nslabs reassign $class 20\r\nslabs reassign 30 20\r\nslabs reassign 1 999");
check('pages can be moved by hand', ($ours->stats('slabs')['20:total_pages'] ?? 0) === 1, $reply);
check('or the reason is given', preg_match('/^OK\r\nOK\r\nNOSPARE .*\nBADCLASS /', $reply), $reply);

$reply = $ours->command("cache_memlimit 8\r\ncache_memlimit 33");
check('cache_memlimit lowers the limit', $ours->stats()['limit_maxbytes'] === 8 << 20, $reply);
check('but cannot exceed -m', str_starts_with($reply, "OK\r\nMEMLIMIT_ADJUST_FAILED "), $reply);
?>
--EXPECT--
the counters equal those of memcached
and so does total_items
no field is missing
a reset clears events
but not levels
metadump lists each item once
cachedump keeps to its limit
pages can be moved by hand
or the reason is given
cache_memlimit lowers the limit
but cannot exceed -m
