--TEST--
A host whose time is five minutes ahead sees writes as any other does
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{Door, PhpProcess, Process};
use Tests\Fixture;

use function Tests\show;

use const Tests\{READ, WRITE};

$fixtures = Fixture::all();
$preload = trim(Process::run(['faketime', '-f', '+5m', 'printenv', 'LD_PRELOAD']));
$ahead = PhpProcess::start(environment: ['LD_PRELOAD' => $preload, 'FAKETIME' => '+5m']);
show('minutes ahead', round(($ahead->run('return time()') - time()) / 60));

Fixture::eachDoor(function (Fixture $test, Door $door) use ($ahead) {
    $ahead->run('$door = Harness\Door::open(...$how)', ['how' => [$test->name, $test->schema->login()]]);
    $read = fn () => $ahead->run('return [$door->value($sql), SelectCache\lastQuery()->outcome]', ['sql' => READ]);
    show('warm', $read(), $read());
    $door->execute(WRITE);
    show('after a write', $read(), $door->value(READ));
}, $fixtures);
?>
--EXPECT--
minutes ahead: 5.0
warm: [5,"miss"] [5,"hit"]
after a write: [6,"miss"] 6
