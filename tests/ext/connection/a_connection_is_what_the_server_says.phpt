--TEST--
No connection gets rows by a role that it lacks, however it came by its own
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use SelectCache\Database;
use Tests\Fixture;

use function Tests\{awaitHit, errorOf, show};

use const Tests\READ;

$schema = Fixture::schema(<<<'SQL'
    CREATE ROLE boss;
    GRANT SELECT ON item TO boss;
    CREATE USER teller IDENTIFIED BY 'secret', guest IDENTIFIED BY 'secret';
    GRANT SELECT ON shelf TO teller, guest;
    GRANT CREATE TEMPORARY TABLES ON test.* TO teller, guest;
    GRANT boss TO teller;
    SQL);
$admin = $schema->database();
$defaultRole = fn (string $role)
    => "SET DEFAULT ROLE $role " . ($schema->server->isMariaDb() ? 'FOR' : 'TO') . ' teller';
$link = fn (string $prefix = '', string $user = 'teller')
    => new mysqli("{$prefix}127.0.0.1", $user, 'secret', 'test', $schema->server->port);
$door = fn (string $name) => Door::open($name, [$schema->dsn, 'teller', 'secret']);
// Often enough to fill an entry, if the server allows it.
$read = fn (mysqli|Database $by) => max(array_map(fn () => errorOf(fn () => $by->query(READ)), [1, 2, 3]));

try {
    $reused = $link('p:');
    $reused->query('SET ROLE boss');
    $reused->close();
    $reused = $link('p:');
    show('a reused link keeps its role, and a fresh one has none', $read($reused), $read($link()));
    $reused->close();
    $reused = $link('p:');
    show('and again', $read($reused), $read($link()));

    // MariaDB hands the role on to the next user.
    $changed = $link();
    $changed->query('SET ROLE boss');
    $changed->change_user('guest', 'secret', 'test');
    $read($changed);
    show('a changed user', $read($link(user: 'guest')));

    foreach (Door::names() as $name) {
        $admin->execute($defaultRole('boss'));
        $old = $door($name);
        awaitHit($schema, $old);
        $admin->execute($defaultRole('NONE'));
        awaitHit($schema, $old);
        show("$name, after the default role has gone", errorOf(fn () => $door($name)->query(READ)));
    }

    $admin->execute($defaultRole('boss'));
    $persistent = fn () => new Database($schema->dsn, 'teller', 'secret', ['persistent' => true]);
    $persistent()->execute('SET ROLE NONE');
    show('a persistent Database gets its default role back', $read($persistent()));
    $admin->execute($defaultRole('NONE'));
    $read($persistent());
    show('and lends it to no other', $read($door('Database')->connection));
} finally {
    $schema->sql('DROP ROLE boss');
}
?>
--EXPECT--
a reused link keeps its role, and a fresh one has none: 0 1142
and again: 0 1142
a changed user: 1142
Database, after the default role has gone: 1142
PDO emulated, after the default role has gone: 1142
PDO native, after the default role has gone: 1142
mysqli query, after the default role has gone: 1142
mysqli prepared, after the default role has gone: 1142
a persistent Database gets its default role back: 0
and lends it to no other: 1142
