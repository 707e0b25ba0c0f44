--TEST--
The benchmark's relay counts trips that overlap once, and a reply that nobody waits for not at all
--SKIPIF--
<?php
require __DIR__ . '/../../harness/autoload.php';
if (Harness\Programs::fpm() === null) {
    exit('skip this PHP has no PHP-FPM');
}
if (!is_file('/proc/self/wchan')) {
    exit('skip this kernel does not say where a process sleeps');
}
?>
--FILE--
<?php
use Bench\Trips\Relay;
use Bench\Trips\Sequence;
use Harness\CacheServer;
use Harness\Wait;
use Harness\WebServer;

require __DIR__ . '/../../harness/autoload.php';
require __DIR__ . '/../../bench/autoload.php';

$relay = new Relay(array_column([CacheServer::start(), CacheServer::start()], 'port'));
$web = WebServer::start(extension: false);
$web->script('index.php', '$ports = ' . var_export(array_values($relay->ports), true) . ';' . <<<'PHP'
    [$one, $two] = array_map(fn ($port) => pfsockopen('127.0.0.1', $port), $ports);
    function work() {
        for ($end = hrtime(true) + 5e6; hrtime(true) < $end;);
    }
    if (isset($_GET['open'])) {
        foreach ([$one, $two] as $link) {
            fwrite($link, "mn\r\n");
            fgets($link);
        }
        exit;
    }

    // Two servers at once. A wrong flag gets an answer of one line.
    fwrite($one, "lg n:log Z\r\n");
    fwrite($two, "lg n:log Z\r\n");
    fgets($one);
    fgets($two);

    // The reply to the store comes while PHP works, and PHP then waits for something else.
    fwrite($one, "ms n:entry#1 4\r\nlg\r\n\r\n");
    work();
    fwrite($two, "mg n:entry#2 v\r\n");
    stream_get_line($two, 1000, "EN\r\n");

    // However long PHP works, it does need this reply.
    fwrite($two, "la n:log\r\n");
    work();
    fgets($two);

    fwrite($two, "lt n:log\r\n");
    work();
    PHP);

$web->get('/?open');
$pids = $web->fpm->workerPids();
$relay->turn(500, $pids);
$web->get('/');
Wait::until(fn () => preg_match('/wait_for_more_packets|accept/', file_get_contents("/proc/$pids[0]/wchan")));
echo (new Sequence('/', $relay->turn(0), databasePort: 0))->text([]);
?>
--EXPECT--
      1  readings             2 x lg log
      2  look-ups             ms entry | mg entry
      3  announcements        la log
         no wait              lt log
