--TEST--
ttl bounds the age of rows, and maxStale lets young rows outlive a write
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{PhpProcess, Wait};
use Tests\Fixture;

use function SelectCache\lastQuery;
use function Tests\{show, warm};

use const Tests\{READ, WRITE};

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
warm(fn () => $db->query($label, ttl: 2));
warm(fn () => $db->query("$label LIMIT 1", ttl: 600));
$schema->sql("UPDATE shelf SET label = 'east'");
$soon = fn (callable $read, array $row) => Wait::until(fn () => $read() === [$row], seconds: 4);
show('maxStale ends', $soon(fn () => $db->query(READ, maxStale: 1), ['qty' => 7]));
show('ttl ends', $soon(fn () => $db->query($label, ttl: 2), ['label' => 'east']));
show('a long ttl lasts', $db->query("$label LIMIT 1", ttl: 600));
show("the reader's ttl counts too", $soon(fn () => $db->query("$label LIMIT 1", ttl: 1), ['label' => 'east']));
?>
--EXPECT--
with maxStale: [{"qty":5}] "hit"
in another process: [{"qty":5}]
in a transaction: [{"qty":6}]
without: [{"qty":6}]
maxStale ends: true
ttl ends: true
a long ttl lasts: [{"label":"north"}]
the reader's ttl counts too: true
