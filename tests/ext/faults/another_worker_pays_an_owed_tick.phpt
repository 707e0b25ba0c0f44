--TEST--
A tick that a server missed is paid, with its note, by another worker of the pool
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';

echo Harness\Programs::fpm() === null ? 'skip this PHP has no FPM' : '';
?>
--FILE--
<?php

require __DIR__ . '/Bystander.inc';

use Harness\{CacheServer, Relay, Time, Wait, WebServer};
use Tests\{Bystander, Fixture};

use function Tests\{awaitHit, logToFile, show};

use const Tests\{READ, WRITE};

Time::control();
logToFile();
[$first, $second, $third] = CacheServer::cluster(3);
ini_set('selectcache.servers', $third->address);
ini_set('selectcache.clock_servers', "$first->address,$second->address");
$relay = new Relay($first->port);
$schema = Fixture::schema();
$web = WebServer::start(ini: ['selectcache.clock_servers' => "$relay->address,$second->address"]);
$web->fpm->configure('pm.max_requests = 1');
$web->script('index.php', '$db = new SelectCache\Database(...' . var_export($schema->login(), true) . ');' . <<<'PHP'
    isset($_GET['sql']) ? $db->execute($_GET['sql']) : $db->query('SELECT label FROM shelf');
    echo json_encode(['worker' => getmypid(), 'failures' => SelectCache\stats()['failures']]);
    PHP);
$write = fn (string $sql) => $web->get('/?' . http_build_query(['sql' => $sql]))->json();
$write('UPDATE item SET qty = 8 WHERE id = 3');

$db = $schema->database();
$bystander = new Bystander($schema);
awaitHit($schema, fn () => $db->queryValue(READ));

$relay->become(Relay::HANGING_UP);
$writer = $write(WRITE);
show('the first server missed the write', $writer['failures'] > 0);
Wait::until(fn () => !in_array($writer['worker'], $web->fpm->workerPids()), 'its worker to end');
$relay->become(Relay::SOUND);
Time::advance(2);
// The second page begins when the first one's worker has collected all its replies.
$readers = [$web->get('/')->json(), $web->get('/')->json()];
show('other workers', !in_array($writer['worker'], array_column($readers, 'worker')));

$second->kill();
show('the written row, by the first server alone', $db->queryValue(READ));
show('another row is a hit', $bystander->hits());
?>
--EXPECT--
the first server missed the write: true
other workers: true
the written row, by the first server alone: 6
another row is a hit: true
