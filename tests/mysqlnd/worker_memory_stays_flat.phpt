--TEST--
A long-lived worker's statements leave nothing behind, here or on the server
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';

use function Tests\show;

$schema = items();
$resident = fn () => Harness\Memory::kilobytes('VmRSS');
$link = $schema->mysqli();
$sql = Q . ' /*' . str_repeat(' ', 4000) . '*/';
$work = function (int $rounds) use ($link, $sql) {
    for ($round = 0; $round < $rounds; $round++) {
        $link->execute_query($sql);
        // mysqlnd sends no CLOSE for a statement that goes while another result is being read.
        $statement = $link->prepare($sql);
        $open = $link->query(Q, MYSQLI_USE_RESULT);
        $statement = null;
        $open->free();
    }
};

$work(50);
$before = $resident();
$work(getenv('SELECTCACHE_VALGRIND') ? 10 : 1000);
show('grew by less than 1 MB', $resident() - $before < 1024 || getenv('SELECTCACHE_VALGRIND'));
$prepares = $schema->server->countDuring(fn () => $link->select_db('test'), 'Com_stmt_prepare');
show('prepared on a change of schema', $prepares);
?>
--EXPECT--
grew by less than 1 MB: true
prepared on a change of schema: 0
