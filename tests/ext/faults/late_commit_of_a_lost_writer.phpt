--TEST--
A write that commits long after its process was killed or stopped is seen at once
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
selectcache.ttl=3600
--FILE--
<?php

require __DIR__ . '/Bystander.inc';

use Harness\{Door, Time};
use Tests\Fixture;

use function Tests\{awaitHit, beginHeldWrite, commitHeldWrite, lockRow, logToFile, otherProcess, show, write};

use const Tests\READ;

Time::control();
logToFile();
Fixture::eachDoor(function (Fixture $test, Door $door) {
    $read = fn () => $door->value(READ);
    $qty = awaitHit($test->schema, $read);
    foreach ([['kill', 13], ['kill', 45], ['pause', 13], ['pause', 300]] as [$fault, $seconds]) {
        $writer = otherProcess($test->name, $test->schema->login());
        lockRow($test->schema);
        beginHeldWrite($test->schema, $writer, write(++$qty));
        $writer->process->$fault();
        Time::advance($seconds);
        $before = [$read(), $read(), $read()];
        commitHeldWrite($test->schema, $qty);
        $after = $read();

        // A minute after its connection ends, the write counts as done.
        $writer->kill();
        Time::advance(1);
        Time::advance(61);
        Time::passRepeats();
        show("$fault, $seconds s", $before, $after, $read(), $test->caches());
    }
});
?>
--EXPECT--
kill, 13 s: [5,5,5] 6 6 true
kill, 45 s: [6,6,6] 7 7 true
pause, 13 s: [7,7,7] 8 8 true
pause, 300 s: [8,8,8] 9 9 true
