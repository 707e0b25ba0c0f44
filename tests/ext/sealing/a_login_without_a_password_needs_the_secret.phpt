--TEST--
The entries of a login with no password stay on the host until selectcache.secret is set
--FILE--
<?php
require __DIR__ . '/servers.inc';

use Harness\CacheServer;
use Tests\Fixture;

use function Tests\{otherProcess, show, stored};

use const Tests\{READ, WRITE};

[$server] = CacheServer::cluster(1);
Fixture::eachDoor(function (Fixture $test) use ($server) {
    $user = "open_{$test->schema->name}";
    $test->schema->sql("CREATE USER $user; GRANT ALL ON {$test->schema->name}.* TO $user");
    $login = [$test->schema->dsn, $user, ''];
    $before = stored($server);
    $door = $test->open($login);
    show('first', $door->value(READ), SelectCache\lastQuery()->reason);
    show('hits in the worker', $test->caches(READ, $door));
    show('on the server', count(array_diff_key(stored($server), $before)));
    $test->elsewhere(WRITE);
    show('after a write', $door->value(READ));

    $reaches = function (string $secret) use ($test, $login): bool {
        $worker = otherProcess($test->name, $login, ['selectcache.secret' => $secret]);
        $read = fn () => $worker->run('$door->value($sql); (new SelectCache\Cache())->get("sent")', ['sql' => READ]);

        return $test->schema->server->countDuring($read) > 0;
    };
    show('workers that reach the database', array_map($reaches, ['', 'one', 'one', 'another']));
});
?>
--EXPECT--
first: 5 "not on this host; to share the entries of a login with no password, set selectcache.secret"
hits in the worker: true
on the server: 0
after a write: 6
workers that reach the database: [true,true,false,true]
