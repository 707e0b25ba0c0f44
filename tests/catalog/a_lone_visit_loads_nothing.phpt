--TEST--
The first visit to a schema that was idle for the TTL loads no record for its reads, and hides no write
--EXTENSIONS--
pdo_mysql
--INI--
selectcache.mysqlnd=all
selectcache.assume_no_replicas=1
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema, Time};

use function Tests\{show, warm};
use function Tests\Catalog\{loadsDuring, tenant};

Time::control();
CacheServer::cluster(1);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE b LIKE a; CREATE TABLE c LIKE a; CREATE TABLE d LIKE a;
    CREATE TABLE seen (id INT); INSERT INTO a VALUES (1);
    CREATE FUNCTION note() RETURNS INT DETERMINISTIC BEGIN INSERT INTO seen VALUES (1); RETURN 1; END
    SQL);
$other = new SelectCache\Database(...tenant($schema, 'other'));
$seen = fn () => $other->query('SELECT COUNT(*) AS n FROM seen')[0]['n'];
$idle = function () use ($seen): void {
    Time::advance(310);
    warm($seen);
};
$run = fn (PDO $pdo, string $sql) => ($statement = $pdo->prepare($sql))->execute() ? $statement->fetchAll() : null;
$page = function (array $options = []) use ($schema, $run): void {
    $pdo = $schema->pdo($options);
    foreach (['a', 'b', 'c', 'd', 'a WHERE id = 2'] as $from) {
        $run($pdo, "SELECT id FROM $from");
    }
};

show('never seen', count(loadsDuring($schema, $page)));
foreach (['emulated' => [], 'native' => [PDO::ATTR_EMULATE_PREPARES => false]] as $name => $options) {
    $idle();
    $sent = $schema->server->commandsDuring(fn () => $page($options));
    $own = preg_grep('/^(Query|Prepare|Execute) SELECT id|^(Connect|Quit|Close)/', $sent, PREG_GREP_INVERT);
    // The probe and one for each table, which is asked again if a second passes.
    $dear = preg_grep('/SHOW (FULL TABLES|CREATE TABLE)|DATABASE/', $own, PREG_GREP_INVERT);
    show("$name, after the TTL", $dear, count($own) <= 6 ?: $own);
    show('others keep their hits', $schema->server->countDuring($seen));
}
$idle();
$page();
show('its reason', SelectCache\lastQuery()->reason);
show('the next visit', count(loadsDuring($schema, $page)));
show('the one after', $schema->server->countDuring($page));

$idle();
$schema->sql('DROP TABLE b; CREATE VIEW b AS SELECT note() AS id');
$idle();
$page();
show('a table became a view that writes', $seen());

$idle();
$pdo = $schema->pdo();
$run($pdo, 'SELECT id FROM c');
$pdo->exec('DROP TABLE c');
$pdo->exec('CREATE VIEW c AS SELECT note() AS id');
warm($seen);
$run($pdo, 'SELECT id FROM c');
show('in the middle of a visit', $seen());

$idle();
$pdo = $schema->pdo();
$memoize = fn () => SelectCache\memoize('key', fn () => $run($pdo, 'SELECT id FROM a'));
$memoize();
show('a memo is stored', $schema->server->countDuring($memoize));
?>
--EXPECT--
never seen: 4
emulated, after the TTL: [] true
others keep their hits: 0
native, after the TTL: [] true
others keep their hits: 0
its reason: "it is part of the first visit to a schema that was idle"
the next visit: 4
the one after: 0
a table became a view that writes: 1
in the middle of a visit: 2
a memo is stored: 0
