--TEST--
Statements to Sphinx, which only speaks MySQL's protocol, give its own answers and invalidate nothing
--EXTENSIONS--
mysqli
pdo_mysql
--SKIPIF--
<?php
require __DIR__ . '/door.inc';
echo Harness\Programs::find('searchd') === null ? 'skip Sphinx is not installed' : '';
?>
--FILE--
<?php

require __DIR__ . '/door.inc';

use Harness\{Process, Scratch, Time};

use function Tests\{awaitHit, show};

Time::control();
$schema = items();
$db = $schema->database();
$read = fn () => $db->queryValue('SELECT qty FROM item WHERE id = 1');
awaitHit($schema, $read);

[$folder, $port] = [Scratch::folder(), Scratch::port()];
file_put_contents("$folder/sphinx.conf", <<<CONF
    index item {
        type = rt
        path = $folder/item
        rt_field = title
        rt_attr_uint = price
    }
    searchd {
        listen = 127.0.0.1:$port:mysql41
        workers = threads
        log = $folder/log
        pid_file = $folder/pid
        binlog_path =
    }
    CONF);
$sphinx = new Process(['searchd', '--nodetach', '--config', "$folder/sphinx.conf"]);
$sphinx->waitForOutput('accepting connections');

$links = [new PDO("mysql:host=127.0.0.1;port=$port"), new mysqli('127.0.0.1', '', '', 'test', $port)];
foreach ($links as $id => $link) {
    $rows = fn (string $sql) => $link instanceof PDO
        ? $link->query($sql)->fetchAll(PDO::FETCH_NUM)
        : $link->query($sql)->fetch_all();
    $link->query(sprintf("INSERT INTO item VALUES (%d, 'red chair', 5)", $id + 1));
    $found = SelectCache\cached(fn () => $rows("SELECT id FROM item WHERE MATCH('red') OPTION ranker = none"));
    $reason = SelectCache\lastQuery()->reason;
    Time::advance(1.05);
    SelectCache\memoize('beside it', fn () => 1);
    show($link::class, count($found), $reason, $rows('SHOW META')[0], count($rows("CALL KEYWORDS('red', 'item')")));
}
show('invalidations', SelectCache\stats()['ticks'], $schema->server->countDuring($read));
?>
--EXPECT--
PDO: 1 "the server is neither MySQL nor MariaDB" ["total","1"] 1
mysqli: 2 "the server is neither MySQL nor MariaDB" ["total","2"] 1
invalidations: 0 0
