--TEST--
Another character set gets its own bytes, and another account its own errors
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\{errorOf, show};

use const Tests\READ;

Fixture::eachDoor(function (Fixture $test, Door $door) {
    $sql = 'SELECT label FROM shelf WHERE id = 1';
    [$dsn, $user, $password] = $test->schema->login();
    show('utf8mb4', bin2hex($test->warm($sql)));
    $latin = $test->open([str_replace('utf8mb4', 'latin1', $dsn), $user, $password]);
    show('latin1 from the start', bin2hex($latin->value($sql)));
    $door->execute('SET NAMES latin1');
    show('SET NAMES', bin2hex($door->value($sql)));
    $door->execute('SET character_set_results = ?', ['cp850']);
    show('results only', bin2hex($door->value($sql)));

    $guest = "guest_{$test->schema->name}";
    $test->schema->sql("CREATE USER $guest IDENTIFIED BY 'secret'; GRANT SELECT ON item TO $guest");
    show('no grant', errorOf(fn () => $test->open([$dsn, $guest, 'secret'])->value($sql)));
    show('wrong password', errorOf(fn () => $test->open([$dsn, $user, 'wrong'])->value($sql)));

    $visitor = $test->open([$dsn, $guest, 'secret']);
    $test->warm(door: $visitor);
    $door->execute("REVOKE SELECT ON item FROM $guest");
    show('revoked', errorOf(fn () => $visitor->value(READ)));
}, "UPDATE shelf SET label = 'é' WHERE id = 1");
?>
--EXPECT--
utf8mb4: "c3a9"
latin1 from the start: "e9"
SET NAMES: "e9"
results only: "82"
no grant: 1142
wrong password: 1045
revoked: 1142
