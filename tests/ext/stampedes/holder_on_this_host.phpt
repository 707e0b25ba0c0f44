--TEST--
Nobody waits for a holder of their own host that is dead, a zombie or stopped, with any cache server
--EXTENSIONS--
pcntl
posix
--INI--
selectcache.lease_ms=30000
selectcache.secret=shared
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, Programs, Scratch, Wait};

use function SelectCache\memoize;
use function Tests\expect;

// selectcached would drop the lease by itself.
CacheServer::cluster(1, program: Programs::installed('memcached'));
$cache = new SelectCache\Cache();
$ways = ['memoize' => fn (string $key, Closure $work) => memoize($key, $work), 'remember' => $cache->remember(...)];
$fates = [
    'dead' => fn (int $child) => posix_kill($child, SIGKILL) && pcntl_waitpid($child, $status),
    'a zombie' => fn (int $child) => posix_kill($child, SIGKILL),
    'stopped' => fn (int $child) => posix_kill($child, SIGSTOP),
    'alive' => fn () => null,
];
foreach ($ways as $way => $compute) {
    foreach ($fates as $fate => $strike) {
        $holds = Scratch::folder() . '/holds';
        $child = pcntl_fork();
        if ($child === 0) {
            $compute("$way $fate", function () use ($holds, $fate) {
                touch($holds);
                usleep($fate === 'alive' ? 500_000 : 60_000_000);

                return 'theirs';
            });
            posix_kill(getmypid(), SIGKILL);
        }
        Wait::until(fn () => file_exists($holds), 'the holder');
        $strike($child);
        $start = microtime(true);
        echo "$way, $fate: ", $compute("$way $fate", fn () => 'mine'), "\n";
        expect(true, microtime(true) - $start < 20, 'it waited less than the lease lasts');
        $fate === 'dead' || (posix_kill($child, SIGKILL) && pcntl_waitpid($child, $status));
    }
}
?>
--EXPECT--
memoize, dead: mine
memoize, a zombie: mine
memoize, stopped: mine
memoize, alive: theirs
remember, dead: mine
remember, a zombie: mine
remember, stopped: mine
remember, alive: theirs
