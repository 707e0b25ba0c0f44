--TEST--
A host of the last release and one of this both stop caching, on the cache servers of either
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';

Harness\Release::skipUnlessBuilt();
?>
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, PhpProcess, Release, Time};
use Tests\Fixture;

use function Tests\{awaitHit, logToFile, show, write};

use const Tests\READ;

Time::control();
logToFile();
$read = fn (PhpProcess $host) => $host->run('return $db->queryValue($sql)', ['sql' => READ]);
$write = fn (PhpProcess $host, int $qty) => $host->run('$db->execute($sql)', ['sql' => write($qty)]);
foreach (['old' => Release::cacheServer(), 'new' => null] as $servers => $program) {
    CacheServer::cluster(2, program: $program);
    $schema = Fixture::schema(name: "on_$servers");
    $start = function (?string $extension) use ($schema): PhpProcess {
        $host = PhpProcess::start(['error_log' => ini_get('error_log')], extension: $extension);
        $host->run('$db = new SelectCache\Database(...$login)', ['login' => $schema->login()]);

        return $host;
    };
    $caches = fn (PhpProcess $host) => min(array_map(
        fn () => $schema->server->countDuring(fn () => $read($host)),
        [1, 2, 3],
    )) === 0;

    // The host that is there first has the servers' own release.
    $first = $start($program === null ? null : Release::extension());
    awaitHit($schema, fn () => $read($first));
    $second = $start($program === null ? Release::extension() : null);
    foreach (range(1, 8) as $turn) {
        array_map($read, [$second, $first]);
        Time::advance(0.25);
    }
    show("on $servers servers, who caches after 2 s", $caches($first), $caches($second));
    $write($first, 6);
    show('a write of the first', $read($second), $read($second));
    $write($second, 7);
    show('a write of the second', $read($first), $read($first));

    [$old, $new] = $program === null ? [$second, $first] : [$first, $second];
    $write($old, 8);
    $old->stop();
    Time::advance(60);
    show('once the old host has gone', $read($new), awaitHit($schema, fn () => $read($new)));
}
?>
--EXPECT--
on old servers, who caches after 2 s: false false
a write of the first: 6 6
a write of the second: 7 7
once the old host has gone: 8 8
on new servers, who caches after 2 s: false false
a write of the first: 6 6
a write of the second: 7 7
once the old host has gone: 8 8
