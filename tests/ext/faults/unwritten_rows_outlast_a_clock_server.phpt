--TEST--
Rows that nobody writes are hits within 2 s of a clock server's pause or restart
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';
?>
--INI--
selectcache.ttl=3600
--FILE--
<?php

require __DIR__ . '/Bystander.inc';

use Harness\{CacheServer, Time};
use Tests\{Bystander, Fixture};

use function Tests\{awaitHit, logToFile, show};

use const Tests\{READ, WRITE};

Time::control();
logToFile();
foreach (['pause' => 'resume', 'kill' => 'restart'] as $fault => $remedy) {
    foreach ([0, 1] as $victim) {
        $servers = CacheServer::cluster(2);
        ini_set('selectcache.timeout_ms', '800');
        $schema = Fixture::schema(name: "$fault$victim");
        $db = $schema->database();
        $read = fn () => $db->queryValue(READ);
        $bystander = new Bystander($schema);
        awaitHit($schema, $read);

        $servers[$victim]->$fault();
        $bystander->letNeighbourWrite();
        $bystander->hits();
        $db->execute(WRITE);
        $servers[$victim]->$remedy();
        show("$fault and $remedy server $victim", $read(), $bystander->hitsAfterRecovery(), awaitHit($schema, $read));
    }
}
?>
--EXPECT--
pause and resume server 0: 6 "20 of 20" 6
pause and resume server 1: 6 "20 of 20" 6
kill and restart server 0: 6 "20 of 20" 6
kill and restart server 1: 6 "20 of 20" 6
