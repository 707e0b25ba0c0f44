--TEST--
Two processes that each need what the other is computing both finish
--INI--
selectcache.lease_ms=200
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

use Harness\{CacheServer, PhpProcess};

CacheServer::cluster(2);
$processes = ['x' => PhpProcess::start(), 'y' => PhpProcess::start()];
foreach ($processes as $mine => $process) {
    $process->begin(<<<'PHP'
        $cache = new SelectCache\Cache();
        return $cache->remember($mine, function () use ($cache, $mine, $theirs) {
            $cache->increment('holders');
            Harness\Wait::until(fn () => $cache->get('holders') === 2);
            return $mine . $cache->remember($theirs, fn () => $theirs)[0];
        });
        PHP, ['mine' => $mine, 'theirs' => $mine === 'x' ? 'y' : 'x']);
}
echo $processes['x']->finish(), ' ', $processes['y']->finish(), "\n";
?>
--EXPECT--
xy yx
