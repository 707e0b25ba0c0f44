--TEST--
The same login from another host gets no hits by the first host's account
--SKIPIF--
<?php
exec('unshare --map-root-user --uts hostname elsewhere 2>&1', $output, $status);
echo $status === 0 ? '' : 'skip a process cannot be given its own host name here';
?>
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{Process, Programs};
use Tests\Fixture;

$schema = Fixture::schema("CREATE USER app IDENTIFIED BY 'secret'; GRANT SELECT ON *.* TO app");
$page = <<<'PHP'
    try {
        echo (new SelectCache\Database(getenv('DSN'), 'app', 'secret'))->queryValue('SELECT qty FROM item'), ' ';
        echo SelectCache\lastQuery()->outcome->name, "\n";
    } catch (SelectCache\DatabaseException $error) {
        echo $error->getCode(), "\n";
    }
    PHP;
$on = fn (string $host) => print "$host: " . Process::run([
    'unshare', '--map-root-user', '--uts', 'sh', '-c', 'hostname "$0" && exec "$@"', $host,
    Programs::php(), ...Programs::phpArguments(['selectcache.single_host' => 1]), '-r', $page,
], ['DSN' => $schema->dsn]);

$on('web1');
$on('web2');
// Every test host is 127.0.0.1 to the server, so the account that only web3 matches comes last.
$schema->sql("CREATE USER app@'127.0.0.1' IDENTIFIED BY 'secret'; GRANT SELECT ON shelf TO app@'127.0.0.1'");
try {
    $on('web3');
} finally {
    $schema->sql("DROP USER app@'127.0.0.1'");
}
?>
--EXPECT--
web1: 5 Miss
web2: 5 Hit
web3: 1142
