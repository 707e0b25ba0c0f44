--TEST--
Each procedure of docs/operating.md gives no stale read while hosts read and write
--FILE--
<?php
require __DIR__ . '/command.inc';
require __DIR__ . '/Site.inc';

use Harness\CacheServer;
use Tests\Site;

use function Tests\command;

$run = fn (string $name) => command([$name])[0] === 0 or print "$name failed\n";
$site = new Site(CacheServer::cluster(2));
$rollOut = fn (array $ini = []) => $site->replaceEach(['selectcache.mysqlnd' => 'all'] + $ini);

$site->replaceEach(null);
$rollOut(['selectcache.verify' => 1]);
$site->report('try it', hits: true);

$run('pause');
$site->replaceEach(null);
$site->report('take it away', hits: false);

$run('pause');
$rollOut();
$site->report('roll it out', hits: false);
$run('resume');
$site->report('resume', hits: true);

$run('pause');
$site->report('switch it off', hits: false);
$run('resume');
$site->report('and on', hits: true);

[$a, $b] = $site->servers;
$c = CacheServer::start();
ini_set('selectcache.servers', "$a->address,$c->address");
$rollOut();
$b->stop();
$site->report('replace a clock server', hits: true);

// The check can fail: without a pause, a host that writes without the cache makes the others stale.
$site->replace(0, null);
echo 'without a pause: ', $site->findsStaleRead() ? 'stale' : 'fresh', "\n";
$site->stop();
?>
--EXPECTF--
try it: %d reads, 0 stale
take it away: %d reads, 0 stale
roll it out: %d reads, 0 stale
resume: %d reads, 0 stale
switch it off: %d reads, 0 stale
and on: %d reads, 0 stale
replace a clock server: %d reads, 0 stale
without a pause: stale
