--TEST--
docker compose serves the shop, with no failed or stale page while a cache container is stopped or cut off
--SKIPIF--
<?php
getenv('SELECTCACHE_SLOW_TESTS') or exit('skip it compiles from scratch: use ./run test --slow');

require __DIR__ . '/../../harness/autoload.php';
require __DIR__ . '/Compose.inc';

if ($obstacle = Shipping\Compose::obstacle()) {
    exit("skip $obstacle");
}
?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';
require __DIR__ . '/Compose.inc';

use Harness\{Process, Response, Wait};

$compose = new Shipping\Compose();
$compose->run('up', '--detach');
$page = fn () => Response::fetch("$compose->url/product/1");
$isCached = fn () => str_contains($page()->header('Server-Timing'), 'database;desc=0');
$engineSays = fn (string $service, string $format) => trim(
    Process::run(['docker', 'inspect', '--format', $format, $compose->container($service)])
);
Wait::until(fn () => $engineSays('web', '{{.State.Health.Status}}') === 'healthy', 'nginx');
Wait::until($isCached, 'a page of hits');
$logs = $compose->run('logs');
echo str_contains($logs, "The shop is at $compose->url") ? "The address is printed\n" : $logs;
echo implode(preg_grep('/^cache\d.*login/', explode("\n", $logs)));
echo substr_count(Response::fetch("$compose->url/cluster")->body, '<b class="up">'), " servers are up\n";
Wait::until(fn () => Response::fetch("$compose->url/?cache=pages")->header('X-SelectCache') === 'hit', 'a stored page');
preg_match('/The chart is at (\S+)/', $compose->run('run', '--rm', '-T', 'bench', '--quick'), $chart);
echo str_starts_with(Response::fetch($chart[1])->body, '<svg') ? '' : "There is no chart at $chart[1]\n";

$compose->run('exec', '-T', 'database', 'mariadb', 'shop', '-e', 'UPDATE products SET price = 7.77 WHERE id = 1');
Wait::until(fn () => str_contains($page()->body, '$7.77'), 'the follower');

$cache2 = $compose->container('cache2');
$cache1 = $compose->container('cache1');
$faults = [
    'stopped' => ['stop', $cache1],
    'started again' => ['start', $cache1],
    'cut off' => ['network', 'disconnect', $compose->network, $cache2],
    'connected again' => ['network', 'connect', '--alias', 'cache2', $compose->network, $cache2],
];
$load = new Process(['wrk', '-t1', '-c3', '-d10m', '--timeout', '30s', "$compose->url/product/1"]);
$cents = 1000;
foreach ($faults as $name => $arguments) {
    // Prices change while the fault sets in, and for a while after.
    $fault = new Process(['docker', ...$arguments]);
    for ($stale = $editsAfter = 0; $editsAfter < 30; $editsAfter += $fault->isRunning() ? 0 : 1) {
        $compose->setPrice($price = sprintf('%.2f', ++$cents / 100));
        $stale += str_contains($page()->body, "\$$price") ? 0 : 1;
    }
    Wait::until($isCached, "hits with a server $name");
    echo "$name: docker exit code {$fault->wait()}, $stale stale\n";
}
$load->kill(SIGINT);
echo preg_match('/Non-2xx|Socket errors|^ +0 requests/m', $load->output()) ? $load->output() : "No page failed\n";
?>
--EXPECT--
The address is printed
3 servers are up
stopped: docker exit code 0, 0 stale
started again: docker exit code 0, 0 stale
cut off: docker exit code 0, 0 stale
connected again: docker exit code 0, 0 stale
No page failed
