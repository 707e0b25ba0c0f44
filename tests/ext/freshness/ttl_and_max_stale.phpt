--TEST--
ttl bounds the age of rows, and maxStale lets young rows outlive a write
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{PhpProcess, Time};
use Tests\Fixture;

use function SelectCache\lastQuery;
use function Tests\{show, warm};

use const Tests\{READ, WRITE};

Time::control();
$schema = Fixture::schema();
$db = $schema->database();
$label = 'SELECT label FROM shelf WHERE id = 1';

warm(fn () => $db->query(READ));
$db->execute(WRITE);
show('with maxStale', $db->query(READ, maxStale: 600), lastQuery()->outcome);
show('in another process', PhpProcess::start()->run(
    'return (new SelectCache\Database(...$login))->query($sql, maxStale: 600)',
    ['login' => $schema->login(), 'sql' => READ],
));
show('in a transaction', $db->transaction(fn () => $db->query(READ, maxStale: 600)));
show('without', $db->query(READ));

warm(fn () => $db->query(READ));
$db->execute('UPDATE item SET qty = 7');
warm(fn () => $db->query($label, ttl: 30));
warm(fn () => $db->query("$label LIMIT 1", ttl: 600));
$schema->sql("UPDATE shelf SET label = 'east'");
Time::advance(1);
show('maxStale ends', $db->query(READ, maxStale: 1));
show('ttl lasts', $db->query($label, ttl: 30));
Time::advance(29);
show('ttl ends', $db->query($label, ttl: 30));
show('a long ttl lasts', $db->query("$label LIMIT 1", ttl: 600));
show("the reader's ttl counts too", $db->query("$label LIMIT 1", ttl: 30));
?>
--EXPECT--
with maxStale: [{"qty":5}] "hit"
in another process: [{"qty":5}]
in a transaction: [{"qty":6}]
without: [{"qty":6}]
maxStale ends: [{"qty":7}]
ttl lasts: [{"label":"north"}]
ttl ends: [{"label":"east"}]
a long ttl lasts: [{"label":"north"}]
the reader's ttl counts too: [{"label":"east"}]
