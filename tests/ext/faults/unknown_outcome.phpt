--TEST--
A write that commits after its connection was lost is seen at once
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{DatabaseServer, Door, Relay, Wait};
use Tests\Fixture;

use function Tests\{awaitHit, awaitStatement, expect, logToFile, otherProcess, write};

use const Tests\READ;

logToFile();
$relay = new Relay(DatabaseServer::shared()->port);
foreach (Door::names() as $index => $name) {
    $schema = Fixture::schema(name: "test$index");
    $reader = Door::open($name, $schema->login());
    awaitHit($schema, $reader);
    $relay->become(Relay::SOUND);
    $writer = otherProcess($name, $relay->divert($schema));

    $schema->sql('BEGIN; ' . READ . ' FOR UPDATE');
    $writer->begin('try { @$door->execute($sql); } catch (Exception) { return "lost"; }', ['sql' => write(6)]);
    awaitStatement($schema, write(6));
    $relay->become(Relay::HANGING_UP);
    expect('lost', $writer->finish(), "$name, the write");

    // Another writer's tick must not close the announcement.
    SelectCache\invalidate("$schema->name.item");
    expect([5, 5], [$reader->value(READ), $reader->value(READ)], "$name, before the commit");
    $schema->sql('COMMIT');
    Wait::until(fn () => $schema->sql(READ) === [['qty' => 6]], 'the commit');
    expect(6, $reader->value(READ), "$name, after the commit");
    awaitHit($schema, $reader, 'SELECT label FROM shelf');
}
echo "done\n";
?>
--EXPECT--
done
