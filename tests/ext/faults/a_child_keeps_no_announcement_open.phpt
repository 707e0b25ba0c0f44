--TEST--
A forked child does not keep the write of its dead parent open
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';
?>
--INI--
selectcache.ttl=3600
--FILE--
<?php

require __DIR__ . '/Bystander.inc';

use Harness\{Cleanup, Time};
use Tests\Fixture;

use function Tests\{awaitHit, beginHeldWrite, commitHeldWrite, lockRow, logToFile, otherProcess, show, write};

use const Tests\READ;

Time::control();
logToFile();
$schema = Fixture::schema();
$db = $schema->database();
$read = fn () => $db->queryValue(READ);

// The parent is connected when it forks, and the child never comes near the cache.
$parent = otherProcess('Database', $schema->login());
$child = $parent->run(<<<'PHP'
    $door->execute('UPDATE item SET qty = 8 WHERE id = 3');
    [$ours, $theirs] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    if (pcntl_fork() === 0) {
        fwrite($theirs, getmypid() . "\n");
        sleep(120);
        posix_kill(getmypid(), SIGKILL);
    }
    return (int) fgets($ours);
    PHP);
$child > 0 or exit('no child');
Cleanup::add(fn () => posix_kill($child, SIGKILL));

awaitHit($schema, $read);
lockRow($schema);
beginHeldWrite($schema, $parent, write(6));
$parent->kill();
Time::advance(13);
show('while the write may commit', $read(), $schema->server->countDuring($read) > 0);
commitHeldWrite($schema);
show('once it has', $read());

Time::advance(48);
Time::passRepeats();
show('a minute after the death', $read(), $read(), $schema->server->countDuring($read));
show('the child lives', posix_kill($child, 0));
?>
--EXPECT--
while the write may commit: 5 true
once it has: 6
a minute after the death: 6 6 0
the child lives: true
