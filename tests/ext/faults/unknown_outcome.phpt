--TEST--
A write that commits after its connection was lost is seen at once
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../item.inc';

use Harness\{CacheServer, DatabaseServer, Door, Relay, Wait};

CacheServer::cluster(2);
$relay = new Relay(DatabaseServer::shared()->port);
foreach (Door::names() as $index => $name) {
    $schema = item_schema("test$index");
    $reader = Door::open($name, $schema->login());
    warm($schema, $reader);
    $relay->become(Relay::SOUND);
    $writer = other_process($name, $relay->divert($schema));

    $schema->sql('BEGIN; ' . READ . ' FOR UPDATE');
    $writer->begin('try { @$door->execute($sql); } catch (Exception) { return "lost"; }', ['sql' => write(6)]);
    await_statement($schema, write(6));
    $relay->become(Relay::HANGING_UP);
    expect('lost', $writer->finish(), "$name, the write");

    // Another writer's tick must not end the doubt.
    SelectCache\invalidate("$schema->name.item");
    expect([5, 5], [$reader->value(READ), $reader->value(READ)], "$name, before the commit");
    $schema->sql('COMMIT');
    Wait::until(fn () => $schema->sql(READ) === [['qty' => 6]], 'the commit');
    expect(6, $reader->value(READ), "$name, after the commit");
    warm($schema, $reader, 'SELECT label FROM shelf');
}
echo "done\n";
?>
--EXPECT--
done
