--TEST--
A write whose process is killed right after the commit is seen within seconds
--INI--
selectcache.mysqlnd=all
selectcache.ttl=3600
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{Door, Time, Wait};
use Tests\Fixture;

use function Tests\{awaitHit, awaitStatement, expect, logToFile, otherProcess, write};

use const Tests\READ;

Time::control();
logToFile();
$readers = [];
foreach (Door::names() as $index => $name) {
    $schema = Fixture::schema(name: "test$index");
    $readers[$name] = $reader = Door::open($name, $schema->login());
    $writer = otherProcess($name, $schema->login());
    awaitHit($schema, $reader);

    // The old rows are read between the writer's first tick and its commit, and its second tick never comes.
    $schema->sql('BEGIN; ' . READ . ' FOR UPDATE');
    $writer->begin('$door->execute($sql)', ['sql' => write(6)]);
    awaitStatement($schema, write(6));
    $writer->process->pause();
    expect([5, 5], [$reader->value(READ), $reader->value(READ)], "$name, before the commit");
    $schema->sql('COMMIT');
    Wait::until(fn () => $schema->sql(READ) === [['qty' => 6]], 'the commit');
    $writer->kill();
}
Time::passRepeats();
foreach ($readers as $name => $reader) {
    expect(6, $reader->value(READ), $name);
}
echo "done\n";
?>
--EXPECT--
done
