--TEST--
A database that is too old gets a reason, advice and uncached queries, and its writes still invalidate
--SKIPIF--
<?php
require __DIR__ . '/../../../harness/autoload.php';

$version = Harness\Process::run([Harness\Programs::mysqld(), '--version']);
echo preg_match('/MariaDB|Ver 5\./', $version) ? '' : 'skip it needs MySQL 5.7, or a MariaDB to claim an old version';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../operating/command.inc';

use Harness\{Clocks, DatabaseFiles, DatabaseServer, Door, Wait};
use Tests\Fixture;

use function Tests\{command, inWorker, show};

use const Tests\{READ, WRITE};

$old = DatabaseServer::start(options: DatabaseFiles::isMariaDb() ? ['--version=10.2.44-MariaDB'] : []);

Fixture::eachDoor(function (Fixture $fixture, Door $door) {
    show('a backslash', $door->value('SELECT CONCAT(label, ?) FROM shelf WHERE id = 1', ['\\']));
    show('cached', $fixture->caches(), SelectCache\lastQuery()->reason);

    // In an upgrade, a newer replica's readers go by these clocks.
    $clocks = fn () => array_map(
        (new Clocks(Fixture::$servers[0]))->mark(...),
        ['everything', "{$fixture->schema->name}.item"],
    );
    $before = $clocks();
    show('its write', $door->execute(WRITE), $clocks() !== $before);
}, $fixtures = Fixture::all(server: $old));

ini_set('selectcache.namespace', 'advised');
inWorker(current($fixtures)->schema->login(), '$db->query("' . READ . '");');
echo Wait::until(fn () => strstr(command(['status'])[1], 'Reads') ?: null, 'the counts');
?>
--EXPECTF--
a backslash: "north\\"
cached: false "the database is older than MySQL 8.0 or MariaDB 10.3"
its write: 1 true
Reads    1, 0% hits. %s
Advice   100% of reads are of a database too old to be cached: upgrade it to MySQL 8.0 or MariaDB 10.3, or later.
