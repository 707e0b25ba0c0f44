--TEST--
What the server's init_connect sets is there for every user of a persistent connection
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use SelectCache\Database;
use Tests\Fixture;

use function Tests\show;

$schema = Fixture::schema("CREATE USER guest IDENTIFIED BY 'secret'; GRANT SELECT ON item TO guest");
$schema->sql("SET GLOBAL init_connect = 'SET time_zone = ''+03:00'''");
$open = fn () => new Database($schema->dsn, 'guest', 'secret', ['persistent' => true]);
try {
    show('zones', ...array_map(fn () => $open()->query('SELECT @@time_zone AS zone')[0]['zone'], [1, 2]));
} finally {
    $schema->sql("SET GLOBAL init_connect = ''");
}
?>
--EXPECT--
zones: "+03:00" "+03:00"
