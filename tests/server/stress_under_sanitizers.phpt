--TEST--
Checked values survive concurrent clients, evictions and page moves, under ASan and TSan
--FILE--
<?php
namespace ServerTest;

use Harness\{CacheServer, Process, Programs};

require __DIR__ . '/server.inc';

$steps = getenv('SELECTCACHE_SLOW_TESTS') ? 20000 : 250;
foreach (['sanitized' => 'ASan', 'threads' => 'TSan'] as $variant => $name) {
    $program = Programs::built("$variant/selectcached");
    $folder = str_replace(Programs::root() . '/', '', dirname($program, 2));
    Process::run(['make', '-C', Programs::root(), "BUILD=$folder", "$folder/$variant/selectcached"]);
    $server = CacheServer::start(['-m', 8, '-I', '3m', '-t', 3, '-o', 'tail_repair_time=1'], $program);

    $arguments = [Programs::php(), __DIR__ . '/stress-client.inc', $server->address, $steps];
    $clients = array_map(fn ($seed) => new Process([...$arguments, $seed]), range(1, 4));
    $complaints = implode(array_map(fn ($client) => $client->wait() ? "failed: {$client->output()}" : '', $clients));
    $stats = $server->stats();
    check("$name: every value is right", $complaints === '' && $stats['get_hits'] > 1000, [$complaints, $stats]);
    check("$name: under pressure", $stats['evictions'] > 1000 && $stats['slabs_moved'] > 10, $stats);
    echo "$name: exit code {$server->stop()}\n", $server->process->output();
}
?>
--EXPECT--
ASan: every value is right
ASan: under pressure
ASan: exit code 0
TSan: every value is right
TSan: under pressure
TSan: exit code 0
