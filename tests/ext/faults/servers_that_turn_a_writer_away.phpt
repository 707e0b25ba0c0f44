--TEST--
Connected readers serve no old row when both clock servers have no room for a writer's connection
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';
?>
--INI--
selectcache.ttl=3600
--FILE--
<?php

require __DIR__ . '/Bystander.inc';

use Harness\{CacheServer, Time, Wait};
use Tests\Fixture;

use function Tests\{awaitHit, beginHeldWrite, commitHeldWrite, lockRow, logToFile, otherProcess, show, write};

use const Tests\READ;

const LIMIT = 30;

Time::control();
logToFile();
$servers = CacheServer::cluster(2, ['-c', LIMIT]);
$schema = Fixture::schema();
$db = $schema->database();
$read = fn () => $db->queryValue(READ);

// Started now, or they would inherit the connections below. They connect when they write.
[$quick, $writer] = [otherProcess('Database', $schema->login()), otherProcess('Database', $schema->login())];

// Nobody but the writers is turned away: the test counts on connections that it already has.
$monitors = array_map(fn (CacheServer $server) => $server->connect(), $servers);
$stat = function ($connection, string $name): int {
    fwrite($connection, "stats\r\n");
    for ($text = ''; !str_ends_with($text, "END\r\n"); $text .= fgets($connection) ?: exit('turned away')) {
        continue;
    }

    return (int) explode("STAT $name ", $text)[1];
};
$fill = function () use ($servers, $monitors, $stat): array {
    foreach ($servers as $index => $server) {
        for ($connection = $monitors[$index]; $stat($connection, 'curr_connections') < LIMIT;) {
            $crowd[] = $connection = $server->connect();
        }
    }

    return $crowd;
};
$areTurnedAway = fn () => array_map(fn ($monitor) => $stat($monitor, 'rejected_connections') > 0, $monitors);

awaitHit($schema, $read);
$crowd = $fill();
show('full', $schema->server->countDuring($read), $areTurnedAway());
$quick->run('$door->execute($sql)', ['sql' => write(6)]);
show('after a write', $read(), $areTurnedAway());

// The old row is read between the refusal and the commit.
lockRow($schema);
beginHeldWrite($schema, $writer, write(7));
$writer->process->pause();
show('during a write', $read(), $read());
commitHeldWrite($schema, 7);
$writer->kill();
$crowd = [];
Wait::until(fn () => max(array_map(fn ($monitor) => $stat($monitor, 'curr_connections'), $monitors)) < 10, 'room');
Time::passRepeats();
show('some seconds after it', $read(), awaitHit($schema, $read));
?>
--EXPECT--
full: 0 [false,false]
after a write: 6 [true,true]
during a write: 6 6
some seconds after it: 7 7
