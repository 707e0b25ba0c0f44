--TEST--
A trigger's write shows, whichever of two matching schema grants the server applies
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema, Watch};
use SelectCache\Database;

use function Tests\Catalog\startCold;

$servers = CacheServer::cluster(2);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE item (n INT);
    CREATE TABLE log (n INT);
    CREATE TABLE bystander (n INT);
    CREATE TRIGGER logged AFTER INSERT ON item FOR EACH ROW INSERT INTO log VALUES (NEW.n)
    SQL, 'shop_prod');
$watch = new Watch($servers, $schema, ['log', 'bystander']);
$for = $schema->server->isMariaDb() ? 'FOR' : 'TO';

$count = 0;
/** The grantees are `user`, its default role `outer`, and that role's role `inner`. */
$try = function (array $full, array $slight, bool $hasRole) use ($schema, $watch, $for, &$count): string {
    $n = ++$count;
    $schema->sql("CREATE USER user$n IDENTIFIED BY 'secret'; CREATE ROLE outer$n, inner$n;
        GRANT ALL ON `$full[0]`.* TO $full[1]$n; GRANT SELECT, INSERT ON `$slight[0]`.* TO $slight[1]$n");
    if ($hasRole) {
        $schema->sql("GRANT inner$n TO outer$n; GRANT outer$n TO user$n; SET DEFAULT ROLE outer$n $for user$n");
    }
    startCold();
    $watch->warm();
    (new Database($schema->dsn, "user$n", 'secret'))->execute('INSERT INTO item VALUES (1)');

    return $watch->invalidated();
};

$pairs = [['shop\_prod', 'shop%'], ['shop%', 'shop\_prod'], ['shop_prod', 'shop%'], ['shop%', 'shop_prod']];
foreach ([['user', 'user'], ['user', 'outer'], ['outer', 'inner'], ['inner', 'outer']] as [$first, $second]) {
    foreach ($pairs as [$full, $slight]) {
        $invalidated = $try([$full, $first], [$slight, $second], hasRole: true);
        echo in_array($invalidated, ['log', 'everything'], true) ? '' : "$full $first, $slight $second: $invalidated\n";
    }
}
echo "$count accounts\n";
echo 'the exact name, with no role: ', $try(['shop\_prod', 'user'], ['shop%', 'user'], hasRole: false), "\n";
echo 'one pattern in two roles: ', $try(['shop_prod', 'inner'], ['shop_prod', 'outer'], hasRole: true), "\n";
?>
--EXPECT--
16 accounts
the exact name, with no role: log
one pattern in two roles: log
