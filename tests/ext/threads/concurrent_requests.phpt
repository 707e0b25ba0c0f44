--TEST--
Threads serve requests at once, with persistent links and a dead cache server, clean under ThreadSanitizer
--SKIPIF--
<?php
require __DIR__ . '/../../../harness/autoload.php';
$library = dirname(PHP_BINARY, 2) . '/lib/libphp.so';
echo PHP_ZTS && is_file($library) ? '' : 'skip it needs a PHP built with --enable-zts --enable-embed';
?>
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{Process, Programs, Scratch};
use Tests\Fixture;

use function Tests\show;

const THREADS = 4;
const REQUESTS = 60;

$flags = ['-O1', '-g', '-fsanitize=thread'];
$folder = dirname(Programs::extension()) . '/threads';
Process::run([
    'make', '-C', Programs::root(), "BUILD=$folder", 'PHP_CONFIG=' . Programs::phpConfig(),
    'CFLAGS=' . implode(' ', $flags), 'extension',
]);
$libraries = dirname(PHP_BINARY, 2) . '/lib';
$includes = explode(' ', trim(Process::run([Programs::phpConfig(), '--includes'])));
Process::run([
    'cc', ...$flags, '-D_GNU_SOURCE', ...$includes, '-o', "$folder/host", __DIR__ . '/host.c', "$folder/selectcache.so",
    "-L$libraries", "-Wl,-rpath,$libraries:$folder", '-lphp', '-pthread',
]);
show('instrumented', str_contains(file_get_contents("$folder/selectcache.so"), '__tsan_write'));

$rows = implode(', ', array_map(fn ($id) => "($id, 0)", range(0, THREADS - 1)));
$schema = Fixture::schema("CREATE TABLE counter (id INT PRIMARY KEY, n INT); INSERT INTO counter VALUES $rows");
$servers = ini_get('selectcache.servers') . ',127.0.0.1:' . Scratch::port();
$logs = Scratch::folder();
$ini = Scratch::file('php.ini', "selectcache.servers = \"$servers\"\nselectcache.mysqlnd = all\n"
    . "selectcache.shared_size = 1M\nselectcache.lease_ms = 600000\n"
    . "selectcache.clock_reuse_ms = 50\nselectcache.timeout_ms = 10000\nselectcache.verify = 0.05\n"
    . "selectcache.log = $logs/statements\nerror_log = $logs/errors\n");
$output = Process::run(
    ["$folder/host", __DIR__ . '/request.inc', THREADS, REQUESTS],
    ['PHPRC' => $ini, 'LOGIN' => json_encode($schema->login()), 'THREADS' => (string) THREADS],
);

$lines = explode("\n", trim($output));
$requests = array_filter(array_map(fn ($line) => json_decode($line, true), $lines), is_array(...));
$total = fn (string $name) => array_sum(array_map(abs(...), array_column($requests, $name)));
show('requests', count($requests));
show('other output', array_values(array_diff_key($lines, $requests)));
show("stale reads, differences, and another thread's settings", $total('stale'), $total('differences'), $total('ttl'));
show('hits and memoized hits', $total('local_hits') > 200, $total('memo_hits') > 100);
show('misses of a memo that all threads share, and wrong bulky values', $total('misses'), $total('wrong'));
?>
--EXPECT--
instrumented: true
requests: 240
other output: []
stale reads, differences, and another thread's settings: 0 0 0
hits and memoized hits: true true
misses of a memo that all threads share, and wrong bulky values: 1 0
