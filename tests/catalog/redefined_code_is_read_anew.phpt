--TEST--
Stored code that has just been made to write is seen to, be it redefined by another process or in the same call
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema};

use function Tests\{awaitHit, otherProcess, show};
use function Tests\Catalog\startCold;

CacheServer::cluster(2);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE log (n INT);
    CREATE FUNCTION logged() RETURNS INT READS SQL DATA BEGIN INSERT INTO log VALUES (1); RETURN 1; END
    SQL);
$function = 'FUNCTION f() RETURNS INT READS SQL DATA RETURN';
$cases = [
    'CALL p()' => ['PROCEDURE p', 'PROCEDURE p() DO 1', 'PROCEDURE p() DO logged()'],
    'DO f()' => ['FUNCTION f', "$function 1", "$function logged()"],
    'SELECT n, RAND() FROM v' => ['VIEW v', 'VIEW v AS SELECT 1 AS n', 'VIEW v AS SELECT logged() AS n'],
];
$db = $schema->database();
$count = fn () => $db->queryValue('SELECT COUNT(*) FROM log');
$run = function (string $sql) use ($schema): void {
    for ($results = (new PDO(...$schema->login()))->query($sql); $results->nextRowset();) {
    }
};
foreach ($cases as $use => [$object, $reads, $writes]) {
    $counts = [];
    foreach (['another process', 'the same call'] as $who) {
        startCold();
        $schema->sql('DELETE FROM log; DROP ' . str_replace(' ', ' IF EXISTS ', $object) . "; CREATE $reads");
        $other = otherProcess('Database', $schema->login());
        awaitHit($schema, $count);
        $run($use);
        if ($who === 'another process') {
            $other->run('array_map($door->execute(...), $ddl)', ['ddl' => ["DROP $object", "CREATE $writes"]]);
            $run($use);
        } else {
            $run("DROP $object; CREATE $writes; $use");
        }
        $counts[] = $count();
    }
    show($use, ...$counts);
}
?>
--EXPECT--
CALL p(): 1 1
DO f(): 1 1
SELECT n, RAND() FROM v: 1 1
