--TEST--
selectcache pause stops every kind of hit at once, and after resume nothing from before comes back
--INI--
selectcache.mysqlnd=all
selectcache.transactions=1
--FILE--
<?php
require __DIR__ . '/command.inc';

use Harness\Time;
use Tests\Fixture;

use function SelectCache\{cached, lastQuery, memoize};
use function Tests\{awaitHit, command, doors, logToFile, metrics, otherProcess, show, write};

use const Tests\READ;

Time::control();
logToFile();
$schema = Fixture::schema();
$doors = doors($schema);
$reads = array_map(fn ($door) => fn () => $door->value(READ), $doors) + [
    'memoized' => fn () => memoize('qty', fn () => $doors['Database']->value(READ)),
];
$lenient = fn () => cached(fn () => $doors['Database']->value(READ . ' LIMIT 1'), maxStale: 300);
$warm = fn () => array_unique(array_map(fn ($read) => awaitHit($schema, $read), [...array_values($reads), $lenient]));
$values = fn () => array_unique(array_map(fn ($read) => $read(), array_values($reads)));

show('warm', $warm());
show('pause', ...command(['PAUSE']));
foreach ([6, 7] as $qty) {
    $schema->sql(write($qty));
    show('a write that the cache cannot see', $values());
}
Time::advance(1);
show('a second later, with maxStale', $lenient());
show('reason', lastQuery()->reason, metrics()['paused']);
echo preg_replace('/^(?!NOT).*\n/m', '', command(['top'])[1]);

$schema->sql(write(8));
show('resume', ...command(['resume']));
show('afterwards', $values(), $lenient(), $warm(), metrics()['paused']);

// What began before a pause and ends after it leaves nothing behind.
$door = end($doors);
$door->query('BEGIN');
$door->value(READ);
$other = otherProcess('Database', $schema->login());
$other->run('$memo = SelectCache\Memo::begin("across"); $qty = $door->value($sql);', ['sql' => READ]);
command(['pause']);
$schema->sql(write(10));
show('a transaction keeps its snapshot', $door->value(READ));
command(['resume']);
show('also after the pause', $door->value(READ));
$other->run('$memo->end($qty);');
$door->query('COMMIT');
$memoized = $other->run('return SelectCache\memoize("across", fn () => "computed");');
show('and neither it nor a memo stores old rows', $values(), $memoized);

Fixture::$servers[1]->stop();
show('pause with a server down', ...command(['pause']));
$schema->sql(write(9));
show('it holds all the same', $values());
show('and is not lifted', command(['resume'])[0], metrics()['paused']);
?>
--EXPECTF--
warm: [5]
pause: 0 "Paused the namespace %s.\n"
a write that the cache cannot see: [6]
a write that the cache cannot see: [7]
a second later, with maxStale: 7
reason: "the cache is paused; selectcache resume ends that" 1
NOT CACHING: the cache is paused; selectcache resume ends that
resume: 0 "Resumed the namespace %s.\n"
afterwards: [8] 8 [8] 0
a transaction keeps its snapshot: 8
also after the pause: 8
and neither it nor a memo stores old rows: [10] "computed"
pause with a server down: 1 "selectcache: not every clock server confirmed it; selectcache doctor tells which is down\n"
it holds all the same: [9]
and is not lifted: 1 1
