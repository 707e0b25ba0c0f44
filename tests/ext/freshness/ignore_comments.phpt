--TEST--
With ignore_comments, comments around a statement do not tell entries apart, unless they could change its result
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\show;

use const Tests\READ;

Fixture::eachDoor(function (Fixture $fixture, Door $door) {
    $traced = fn (int $span) => $door->value("/* span $span */ " . READ . " /*traceparent='00-$span'*/");
    $selects = fn (int $from) => $fixture->schema->server->countDuring(
        fn () => array_map($traced, range($from, $from + 9)),
    );
    $fixture->warm();
    ini_set('selectcache.ignore_comments', '0');
    show('SELECTs for ten, without it', $selects(10));
    ini_set('selectcache.ignore_comments', '1');
    show('with it', $selects(20));
    show('a write keeps its comment', in_array(true, array_map(
        fn (string $command) => str_contains($command, '/* span 30 */'),
        $fixture->schema->server->commandsDuring(fn () => $door->execute(Tests\WRITE . ' /* span 30 */')),
    )), $traced(31));

    $count = fn (string $comment) => count($door->query("SELECT id FROM item $comment"));
    show('executable comments', $count('/*! LIMIT 1 */'), $count('/*! LIMIT 2 */'), $count('/* LIMIT 2 */'));

    $statements = ['SELECT 1 + (1) /* a */', 'SELECT 1 + (1) /* b */', 'SELECT id /* a */ + 1 FROM item'];
    $statements[] = 'SELECT id /* b */ + 1 FROM item';
    $names = fn () => array_map(fn (string $sql) => key($door->query($sql)[0]), $statements);
    show('column names', $names() === SelectCache\uncached($names));
});
?>
--EXPECT--
SELECTs for ten, without it: 10
with it: 0
a write keeps its comment: true 6
executable comments: 1 2 3
column names: true
