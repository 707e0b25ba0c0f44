--TEST--
A write whose process is killed right after the commit shows at once, and other rows stay hits
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/held_writer.inc';

use Harness\{Door, Time};
use Tests\Fixture;

use function Tests\{awaitHit, commitWithoutTick, logToFile, otherProcess, show};

use const Tests\{READ, WRITE};

const OTHER = 'SELECT qty FROM item WHERE id = 3';

Time::control();
logToFile();
$fixtures = Fixture::all();
Fixture::eachDoor(function (Fixture $fixture, Door $door): void {
    $writer = otherProcess($fixture->name, $fixture->schema->login());
    $fixture->warm(READ);
    $fixture->warm(OTHER);
    commitWithoutTick($fixture->schema, $writer, WRITE, meanwhile: fn () => show('before', $door->value(READ)));
    $writer->kill();
    show('after', $door->value(READ));
    show('SELECTs for another row', $fixture->schema->server->countDuring(fn () => $door->value(OTHER)));
}, $fixtures);

Time::advance(61);
Time::passRepeats();
Fixture::eachDoor(function (Fixture $fixture, Door $door): void {
    show('cached again once the announcement lapses', awaitHit($fixture->schema, fn () => $door->value(READ)));
}, $fixtures);
?>
--EXPECT--
before: 5
after: 6
SELECTs for another row: 0
cached again once the announcement lapses: 6
