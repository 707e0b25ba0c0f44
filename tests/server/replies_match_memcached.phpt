--TEST--
Random text, meta and binary requests, split at random bytes, get the replies that stock memcached gives
--SKIPIF--
<?php
use Harness\{Process, Programs};

require __DIR__ . '/../../harness/autoload.php';

$version = trim(Process::run([Programs::installed('memcached'), '-V']));
if ($version !== 'memcached 1.6.18') {
    exit("skip selectcached follows 1.6.18, and $version answers some bad requests differently");
}
?>
--FILE--
<?php
namespace ServerTest;

use Harness\{CacheServer, Programs};

require __DIR__ . '/server.inc';
require __DIR__ . '/Conversation.inc';
require __DIR__ . '/RandomRequests.inc';

$rounds = getenv('SELECTCACHE_SLOW_TESTS') ? 40000 : 1500;
foreach (['text', 'binary'] as $protocol) {
    mt_srand(getenv('SELECTCACHE_SEED') ?: 1);
    $ours = new Conversation(start());
    // Its background threads hold items now and then, which changes whether incr pads a number.
    $flags = ['-o', 'no_lru_maintainer,no_lru_crawler'];
    $stock = new Conversation(CacheServer::start($flags, Programs::installed('memcached')));
    $distinct = $earlier = [];
    for ($round = 0; $round < $rounds; $round++) {
        $requests = array_map(RandomRequests::$protocol(...), range(0, mt_rand(0, 5)));
        $requests = $protocol === 'text' ? implode($requests) : $requests;
        [$expected, $actual] = [$stock->$protocol($requests), $ours->$protocol($requests)];
        if ($expected !== $actual) {
            $report = print_r(compact('round', 'earlier', 'requests', 'expected', 'actual'), true);
            exit(preg_replace('/(.)\1{20,}/', '$1...', $report));
        }
        $distinct[crc32($actual)] = true;
        $earlier = [...array_slice($earlier, -6), $requests, $actual];
    }
    check("$protocol: the same, and varied", count($distinct) > $rounds / 3, count($distinct));
}
?>
--EXPECT--
text: the same, and varied
binary: the same, and varied
