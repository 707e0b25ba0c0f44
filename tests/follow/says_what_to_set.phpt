--TEST--
The follower names the flag, setting or grant that is wrong, and takes secrets only from the environment
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, Clocks, DatabaseServer, Follower, Process, Programs, Schema, Wait};

function ending(Process $process): void
{
    echo $process->wait(), ' ', preg_replace('/^selectcache-follow: /m', '', $process->output());
}

$program = Programs::built('selectcache-follow');
ending(new Process([$program, '--password=secret']));
ending(new Process([$program, '--dsn', 'mysql:host=127.0.0.1;password=secret']));
ending(new Process([$program, '--dsn', 'mysql:host=127.0.0.1', '--user', 'a', '--servers', ' , ']));
ending(new Process([$program, '--timeout-ms', '1s']));
ending(new Process([$program, '--tls-ca', __DIR__ . '/missing.pem']));

$servers = [CacheServer::start()];
ending(Follower::start(DatabaseServer::shared(), $servers)->process);

$database = DatabaseServer::start(binlog: true, tls: true);
$schema = Schema::create('CREATE TABLE item (qty INT); INSERT INTO item VALUES (1)', server: $database);
$database->sql("CREATE USER 'a@b' IDENTIFIED BY 'secret' REQUIRE SSL");
$start = fn (string $password = 'secret') =>
    Follower::start($database, $servers, ['--tls-ca', $database->caFile], 'a@b', $password)->process;
ending($start('wrong'));
ending(Follower::start($database, $servers, [], 'a@b', 'secret')->process);
ending($start());
$database->sql('GRANT REPLICATION CLIENT ON *.* TO `a@b`');
ending($start());

$database->sql('GRANT REPLICATION SLAVE ON *.* TO `a@b`');
$process = $start();
$process->waitForOutput('following');
$schema->sql('UPDATE item SET qty = 2');
$process->waitForOutput('GRANT');
// The advice works without a restart.
$schema->sql('GRANT SELECT, SHOW VIEW, TRIGGER ON *.* TO `a@b`');
Wait::until(function () use ($schema, $servers): bool {
    $table = (new Clocks($servers[0]))->watch('test.item');
    $everything = (new Clocks($servers[0]))->watch('everything');
    $schema->sql('UPDATE item SET qty = qty + 1; DO SLEEP(0.2)');

    return $table() && !$everything();
}, 'a tick of the table alone');
// No grant would help with this one.
$schema->sql("INSERT INTO mysql.time_zone (Use_leap_seconds) VALUES ('N')");
$process->waitForOutput('mysql');
$process->signal(SIGTERM);
ending($process);
?>
--EXPECTF--
2 anyone on this host can read a command line: put the password in SELECTCACHE_DB_PASSWORD
2 anyone on this host can read a command line: put the password in SELECTCACHE_DB_PASSWORD
2 --servers is required; --help lists the options
2 --timeout-ms must be a number of milliseconds from 1 to 60000
2 cannot read %s/missing.pem: No such file or directory
1 the binlog is off. Set log_bin = binlog and binlog_format = ROW under [mysqld] in %s
1 cannot connect to the database: Access denied %s. Check --user and SELECTCACHE_DB_PASSWORD
1 cannot connect to the database: Access denied %s, and whether the account needs --tls
1 the account may not read the binlog. Run: GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO 'a@b'@'%';
1 the account may not read the binlog. Run: GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO 'a@b'@'%';
0 following binlog.%d from position %d
a write invalidates every table, because test.item is missing or needs the SELECT grant
to let it see what a write changes, run: GRANT SELECT, SHOW VIEW, TRIGGER ON *.* TO 'a@b'@'%';
a write invalidates every table, because mysql.time_zone %s
