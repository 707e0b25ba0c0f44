--TEST--
The flags of a login come from before init_connect, so nothing is answered at once by them
--EXTENSIONS--
mysqli
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\{errorOf, logToFile, show, write};

use const Tests\READ;

logToFile();
$schema = Fixture::schema();
$schema->sql("CREATE USER clerk IDENTIFIED BY 'secret'; GRANT ALL ON test.* TO clerk");
$open = fn () => new mysqli('127.0.0.1', 'clerk', 'secret', 'test', $schema->server->port);
$schema->sql("SET GLOBAL init_connect = 'SET autocommit = 0'");
$open()->query(READ);

foreach ([['SET autocommit = 1'], []] as $before) {
    $page = fn () => array_map($open()->query(...), [...$before, 'BEGIN', write(6), 'COMMIT']);
    show('errors', array_map(fn () => errorOf($page), range(1, 3)));
}
$schema->sql("SET GLOBAL init_connect = ''; DROP USER clerk");
?>
--EXPECT--
errors: [0,0,0]
errors: [0,0,0]
