--TEST--
A USE that was answered at once does not come back after a later select_db()
--EXTENSIONS--
mysqli
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\{errorOf, show};

use const Tests\READ;

$schema = Fixture::schema();
$schema->sql('CREATE DATABASE other; CREATE DATABASE `my shop`');
$schema->mysqli()->query(READ);

foreach (['my shop' => 'DO 1', 'test' => 'SELECT nothing'] as $wanted => $before) {
    $page = function () use ($schema, $wanted, $before, &$wasDeferred): string {
        $link = $schema->mysqli();
        errorOf(fn () => $link->query($before));
        $link->query('USE other');
        $wasDeferred = str_contains(SelectCache\lastQuery()->reason, 'without waiting');
        $link->select_db($wanted);
        $link->query('SHOW WARNINGS');

        return $link->query('SELECT DATABASE()')->fetch_column();
    };
    show("after $before", array_map($page, range(1, 4)), $wasDeferred);
}
?>
--EXPECT--
after DO 1: ["my shop","my shop","my shop","my shop"] true
after SELECT nothing: ["test","test","test","test"] true
