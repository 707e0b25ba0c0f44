--TEST--
A site whose cache servers are far away shows a loss in spite of its hits, and one with slow queries shows a gain
--FILE--
<?php
require __DIR__ . '/command.inc';

use Harness\{Relay, Time, Wait, WebServer};
use Tests\Fixture;

use function Tests\{command, metrics, show};

Time::control();
$schema = Fixture::schema('CREATE TABLE n (n INT); INSERT INTO n VALUES (' . implode('), (', range(1, 80)) . ');');
$relays = array_map(fn ($server) => new Relay($server->port), Fixture::$servers);
ini_set('selectcache.servers', implode(',', array_column($relays, 'address')));

/** Returns the metrics of a dozen visits, and prints what the status says of them. */
$visit = function (string $namespace, string $code) use ($schema): array {
    ini_set('selectcache.namespace', $namespace);
    $ini = ['selectcache.mysqlnd' => 'all', 'selectcache.pages' => 1, 'selectcache.timeout_ms' => 5000];
    $web = WebServer::start(ini: $ini, environment: ['LOGIN' => json_encode($schema->login())]);
    $web->script('page.php', '$pdo = new PDO(...json_decode(getenv("LOGIN")));' . $code);
    array_map(fn ($number) => $web->get("/page.php?number=$number"), range(1, 11));
    Time::advance(3);   // a worker reports at most every two seconds
    $web->get('/page.php');
    $counts = Wait::until(fn () => ($counts = metrics())['requests'] === 12 ? $counts : null, 'the counts');
    echo "-- $namespace\n", command(['status'])[1];

    return $counts;
};

$quick = '$pdo->query("SELECT qty FROM item WHERE id = 1"); $pdo->query("SELECT NOW() FROM shelf");';
$slow = '$pdo->query("SELECT SUM(a.n * b.n * c.n) FROM n a, n b, n c");';
$timeAgain = 'if (($_GET["number"] ?? 0) == 2) { SelectCache\invalidate("test.n"); }';
$near = $visit('near', $timeAgain . $slow . str_replace('SELECT', 'SELECT NOW(),', $slow));
$difference = $near['saved_seconds'] - $near['spent_seconds'];
show('net', $near['net_seconds'] > 0, abs($difference - $near['net_seconds']) < 1e-4);

// Each reply now comes 20 ms late, and a page waits for at least one.
array_map(fn (Relay $relay) => $relay->become(Relay::SLOW), $relays);
$far = $visit('far', $quick);
show('net', $far['saved_seconds'] > 0, $far['net_seconds'] < -0.1, $far['wait_seconds'] <= $far['spent_seconds']);
show('trips', $far['server_trips'] >= 10, $far['statements'], $far['database_trips'] >= 13);
$pages = $visit('refused', 'SelectCache\cachePage(); $pdo->query("SELECT RAND() FROM shelf");');
show('all waits are spent', $pages['wait_seconds'] > 0.2, $pages['wait_seconds'] <= $pages['spent_seconds']);
echo preg_replace('/^(?!.* away).*\n/m', '', command(['doctor'], ['selectcache.timeout_ms' => 5000])[1]);
?>
--EXPECTF--
-- near
This PHP can cache. 2 cache servers up, and no follower.
Namespace near, the last minute: 12 requests on 1 host
Net      A gain of %f %s, %f %s a request: %f %s saved, %f %s spent
Trips    %f to the database and %f to the cache a request, for 2.0 statements
Reads    24, %d% hits. Writes: 0. On the database: %f %s
Misses   %d after a write, 100% needless %s
Advice   50% of reads use NOW() or the like: if %s, set selectcache.now_ttl = 10. That could save up to %f %s.
net: true true
-- far
This PHP can cache. 2 cache servers up, and no follower.
Namespace far, the last minute: 12 requests on 1 host
Net      A LOSS of %f %s, %f ms a request: %f ms saved, %f %s spent
Trips    %f to the database and %f to the cache a request, for 2.0 statements
Reads    24, %d% hits. Writes: 0. On the database: %f ms
Advice   The loss is mostly waiting for cache servers, %f ms at a time: selectcache doctor %s
net: true true true
trips: true 24 true
-- refused
%a
Net      A LOSS of %a
Pages    12, 0% hits. Stored: 0
%a
all waits are spent: true true
warning  Clock server 127.0.0.1:%d is %f ms away.
warning  Clock server 127.0.0.1:%d is %f ms away.
