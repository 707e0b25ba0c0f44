--TEST--
Cold workers share one load of a table, also of a missing one, and whichever cache server is dead
--INI--
selectcache.lease_ms=30000
selectcache.timeout_ms=2000
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema};

use function Tests\{logToFile, otherProcess, show};
use function Tests\Catalog\loadsDuring;

logToFile();
$servers = CacheServer::cluster(3);
$tables = array_map(fn (int $i) => "t$i", range(0, 12));
$schema = Schema::create(implode(';', array_map(fn ($table) => "CREATE TABLE $table (n INT)", $tables)));
$crowd = array_map(fn () => otherProcess('Database', $schema->login()), range(1, 10));
$loads = fn (string $from) => count(loadsDuring($schema, function () use ($crowd, $from) {
    foreach ($crowd as $worker) {
        $worker->begin('try { $door->query($sql); } catch (Exception) {}', ['sql' => "SELECT 1 FROM $from"]);
    }
    array_map(fn ($worker) => $worker->finish(), $crowd);
}));

show('cold', $loads(array_shift($tables)));
show('missing', $loads('missing'), $loads('missing'));

// Some of twelve records belong on the dead one.
$servers[2]->kill();
show('twelve tables with a dead server', $loads(implode(', ', $tables)));
?>
--EXPECT--
cold: 1
missing: 1 0
twelve tables with a dead server: 12
