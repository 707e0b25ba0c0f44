--TEST--
Clock servers on this host give no hits for a database on another, until selectcache.single_host says that they will do
--SKIPIF--
<?php
exec('unshare --map-root-user --uts hostname elsewhere 2>&1', $output, $status);
echo $status === 0 ? '' : 'skip a process cannot be given its own host name here';
?>
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{Process, Programs, Scratch};
use Tests\Fixture;

use function Tests\{show, warm, write};

use const Tests\READ;

$schema = Fixture::schema();
$log = Scratch::file('log', '');

// The database is at 127.0.0.1 for it, as behind a local proxy, but has another host name.
$elsewhere = fn (array $ini, string ...$arguments) => new Process([
    'unshare', '--map-root-user', '--uts', 'sh', '-c', 'hostname web1 && exec "$@"', 'sh', Programs::php(),
    ...Programs::phpArguments($ini + ['error_log' => $log, 'selectcache.mysqlnd' => 'all']), ...$arguments,
], ['LOGIN' => json_encode($schema->login()), 'SELECTCACHE_DB_PASSWORD' => $schema->password]);
$finish = function (Process $process): string {
    $status = $process->wait();

    return "{$process->output()}exit $status\n";
};
$run = fn (string $sql, array $ini = []) => $finish($elsewhere($ini, '-r', sprintf(<<<'PHP'
    require '%s/harness/autoload.php';
    foreach (Harness\Door::names() as $name) {
        $door = Harness\Door::open($name, json_decode(getenv('LOGIN')));
        $door->value('%2$s');
        $lines[] = $door->value('%2$s') . ' ' . SelectCache\lastQuery()->reason . "\n";
    }
    echo implode(array_unique($lines));
    PHP, Programs::root(), $sql)));
$doctor = fn (array $ini, string ...$options) => print "doctor:\n" . preg_replace(
    '/^(selectcache:|(?!.*single_host)).*\n/m',
    '',
    $finish($elsewhere($ini, Programs::root() . '/cli/selectcache', 'doctor', ...$options)),
);

$db = $schema->database();
show('on the host of the database', warm(fn () => $db->queryValue(READ)));
echo $run(READ), preg_replace('/^\[.*?\] /m', '', file_get_contents($log));
echo $run(write(6));
show('its writes still invalidate', $db->queryValue(READ));
echo $run(READ, ['selectcache.single_host' => 1]);

$status = $finish($elsewhere([], Programs::root() . '/cli/selectcache', 'status'));
echo 'status: ', preg_replace('/^(?!Advice).*\n/m', '', $status);
$doctor([]);
$doctor([], '--dsn', $schema->dsn, '--user', $schema->user);
$doctor(['selectcache.single_host' => 'On'], '--dsn', $schema->dsn, '--user', $schema->user);
?>
--EXPECTF--
on the host of the database: 5
5 the clock servers are on this host, and the database is not: set selectcache.single_host = 1 if %s
exit 0
selectcache: nothing is cached, since the clock servers are on this host, and the database is not: set %s
 a write
exit 0
its writes still invalidate: 6
6 from the local tier
6 from the host tier
exit 0
status: Advice   %d% of reads are of a database on another host, while the clock servers are on this one: %s
doctor:
         Give --dsn to check. If it serves no other web host, set selectcache.single_host = 1.
doctor:
PROBLEM  Nothing is cached: the clock servers are on this host, %s set selectcache.single_host = 1 %s
doctor:
