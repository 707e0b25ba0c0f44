--TEST--
selectcache flush drops what a restore made stale, status tells whether the cache works, and --version which it is
--FILE--
<?php
require __DIR__ . '/command.inc';

use Harness\Time;
use Tests\Fixture;

use function Tests\{awaitHit, command, logToFile, show};

use const Tests\READ;

Time::control();
logToFile();
$run = fn (array $arguments, array $ini = []) => print implode(' ', command($arguments, $ini));
$schema = Fixture::schema();
$run(['status']);
$db = $schema->database();
$reads = [fn () => $db->queryValue(READ), fn () => $db->queryValue('SELECT label FROM shelf WHERE id = 1')];
$restore = function (int $number) use ($schema, $reads) {
    Time::passRepeats();
    array_map(fn ($read) => awaitHit($schema, $read), $reads);
    $schema->sql("UPDATE item SET qty = $number");
    $schema->sql("UPDATE shelf SET label = '$number'");
};
$look = fn () => show('rows', ...array_map(fn ($read) => $read(), $reads));

$restore(1);
$look();
$run(['flush', "$schema->name.item"]);
$look();
$run(['flush', "$schema->name.item", "`$schema->name`.`SHELF`"]);
$look();
$restore(2);
$run(['flush']);
$look();

$restore(3);
$run(['flush', "$schema->name.item", 'shelf']);
$run(['flush', '--all']);
$run(['flush', '']);
$run(['status', 'now']);
$look();
$run(['flush'], ['selectcache.servers' => '']);
$version = sprintf("selectcache %s (PHP %s)\n", phpversion('selectcache'), PHP_VERSION);
show('version', command(['--version']) === [0, $version]);

$troubles = fn () => print preg_replace('/^(?!\d|NOT|DOWN).*\n/m', '', implode("\n", command(['status'])));
$run(['pause']);
$troubles();
$run(['resume']);
Fixture::$servers[0]->stop();
$troubles();
$run(['flush']);
Fixture::$servers[1]->stop();
$run(['flush']);
?>
--EXPECTF--
0 This PHP can cache. 2 cache servers up, and no follower.
Namespace %s, the last minute: 0 requests on 0 hosts
Idle     No worker has reported a statement or a page.
rows: 5 "north"
0 Invalidated any reads of test.item in the namespace %s.
The database was not asked, since --dsn was not given. A mistyped name goes unnoticed, %s
rows: 1 "north"
0 Invalidated any reads of test.item, `test`.`SHELF` in the namespace %s.
The database was not asked, %s
rows: 1 "1"
0 Invalidated everything in the namespace %s.
rows: 2 "2"
2 selectcache: "shelf" must name its schema, as in "shop.products"; %s
2 selectcache: unexpected argument '--all'; %s
2 selectcache: "" must name its schema, %s
2 selectcache: unexpected argument 'now'; %s
rows: 2 "2"
1 selectcache: nothing was invalidated: selectcache.servers is empty
version: true
0 Paused the namespace %s.
1
NOT CACHING: the cache is paused; selectcache resume ends that
0 Resumed the namespace %s.
1
DOWN: 127.0.0.1:%d does not answer, so counts may be missing
0 Invalidated everything in the namespace %s.
1 selectcache: nothing was invalidated: no clock server answers
