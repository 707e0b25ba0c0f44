--TEST--
A connection that gets only hits stays clear of wait_timeout, and notices that it is lost
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';

use Harness\Time;

use function Tests\{awaitHit, show};

Time::control();
$schema = items();
$links = ['text' => $schema->mysqli(), 'prepared' => $schema->pdo(NATIVE), 'lost' => $schema->mysqli()];
foreach ($links as $link) {
    awaitHit($schema, fn () => value($link));
}
hangUp($schema, $links['lost']);
Time::advance(1.05);

foreach (['text', 'prepared'] as $name) {
    $questions = $schema->server->questionsDuring(function () use ($links, $name, &$qty) {
        $qty = value($links[$name]);
    });
    show($name, $qty, SelectCache\lastQuery()->outcome->name, $questions);
}
show('lost', failure(fn () => value($links['lost'])));
?>
--EXPECT--
text: "5" "Hit" 1
prepared: 5 "Hit" 1
lost: 2006
