--TEST--
A write invalidates its rows again after six seconds, unless selectcache.assume_no_replicas is on
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';
?>
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\Time;
use Tests\Fixture;

use function Tests\{show, warm};

use const Tests\{READ, WRITE};

Time::control();
$schema = Fixture::schema();
$db = $schema->database();
$qty = fn () => $db->queryValue(READ);
$label = fn () => $db->queryValue('SELECT label FROM shelf WHERE id = 1');
show('before', warm($qty), warm($label));

ini_set('selectcache.assume_no_replicas', '1');
$db->execute(WRITE);
show('with the setting', warm($qty));

ini_set('selectcache.assume_no_replicas', '0');
$db->execute("UPDATE shelf SET label = 'east' WHERE id = 1");
show('without it', warm($label));

$repeats = fn () => array_map(fn ($server) => (int) $server->stats()['log_repeats'], Fixture::$servers);
Time::passRepeats();
show('SELECTs for the second row', $schema->server->countDuring($label) > 0);
show('repeats', $repeats());
show('SELECTs for the first row', $schema->server->countDuring($qty));
?>
--EXPECT--
before: 5 "north"
with the setting: 6
without it: "east"
SELECTs for the second row: true
repeats: [1,1]
SELECTs for the first row: 0
