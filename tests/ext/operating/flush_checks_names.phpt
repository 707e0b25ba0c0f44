--TEST--
With an account, selectcache flush refuses a name that is no table and reaches a view's base tables, or says why not
--FILE--
<?php
require __DIR__ . '/command.inc';

use Harness\Time;
use Tests\Fixture;

use function Tests\{awaitHit, command, logToFile, metrics, show, write};

use const Tests\READ;

Time::control();
logToFile();
$schema = Fixture::schema(<<<'SQL'
    CREATE VIEW stock AS SELECT id, qty FROM item;
    CREATE USER flusher IDENTIFIED BY 'secret';
    GRANT SELECT, SHOW VIEW, TRIGGER ON test.* TO flusher;
    SQL);
$db = $schema->database();
$qty = 5;
$try = function (string $case, array $arguments, string $password = 'secret') use ($schema, $db, &$qty) {
    Time::passRepeats();
    awaitHit($schema, fn () => $db->queryValue(READ));
    $schema->sql(write(++$qty));
    [$status, $output] = command(['flush', ...$arguments], environment: ['SELECTCACHE_DB_PASSWORD' => $password]);
    echo "-- $case: $status, and the table is ", $db->queryValue(READ) === $qty ? 'fresh' : 'stale', "\n$output";
};
$account = ['--dsn', $schema->dsn, '--user=flusher'];

$try('a table', [...$account, 'test.item']);
$try('a view', ['test.STOCK', ...$account]);
$try('mistyped', [...$account, 'test.itme', 'tset.item']);
$try('one of two', ['test.itme', ...$account, 'test.item']);
$try('a view, with no account', ['test.stock']);
$try('a wrong password', [...$account, 'test.item'], 'wrong');
show('its failed logins leave a sane time spent', metrics()['spent_seconds'] < 3600);
$try('no name', $account, 'wrong');
$try('no DSN', ['--user', 'flusher', 'test.item']);
array_map(fn ($server) => $server->stop(), Fixture::$servers);
echo implode(' ', command(['flush', ...$account, 'test.item'], environment: ['SELECTCACHE_DB_PASSWORD' => 'secret']));
?>
--EXPECTF--
-- a table: 0, and the table is fresh
Invalidated any reads of test.item in the namespace %s.
-- a view: 0, and the table is fresh
Invalidated any reads of test.STOCK in the namespace %s.
-- mistyped: 1, and the table is stale
selectcache: test.itme was not invalidated: the account sees no table or view of that name
selectcache: tset.item was not invalidated: the account sees no table or view of that name
-- one of two: 1, and the table is fresh
Invalidated any reads of test.item in the namespace %s.
selectcache: test.itme was not invalidated: the account sees no table or view of that name
-- a view, with no account: 0, and the table is stale
Invalidated any reads of test.stock in the namespace %s.
The database was not asked, since --dsn was not given. A mistyped name goes unnoticed, and a view%s stay cached.
-- a wrong password: 1, and the table is fresh
Invalidated any reads of test.item in the namespace %s.
selectcache: the database did not confirm test.item. A mistyped %s MySQL: Access denied for %s. Check --dsn, %s
its failed logins leave a sane time spent: true
-- no name: 0, and the table is fresh
Invalidated everything in the namespace %s.
-- no DSN: 2, and the table is stale
selectcache: --user needs --dsn; %s
1 selectcache: nothing was invalidated: no clock server answers
