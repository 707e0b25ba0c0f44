--TEST--
The net result counts what a memoized value takes to serialize and restore, and does not trust a single run
--FILE--
<?php
require __DIR__ . '/command.inc';

use Harness\{Time, Wait};
use Tests\Fixture;

use function SelectCache\{beginRequest, invalidateAll, memoize};
use function Tests\{command, metrics, show};

/** A value that is slow to serialize, and to restore. */
final class Bulky
{
    public function __serialize(): array
    {
        Time::advance(10);

        return [];
    }

    public function __unserialize(array $data): void
    {
        Time::advance(10);
    }
}

/** Prints the metrics in tens of seconds, which hides the real time. */
function report(string $namespace, callable $work): void
{
    ini_set('selectcache.namespace', $namespace);
    $work();
    beginRequest();
    Time::advance(3);   // a worker reports at most every two seconds
    memoize('the last', fn () => 1);
    beginRequest();
    $counts = Wait::until(fn () => ($counts = metrics())['requests'] === 2 ? $counts : null, 'the counts');
    $names = ['saved', 'unsure', 'spent', 'net', 'sure_net'];
    $tens = fn (string $name) => (int) round($counts["{$name}_seconds"] / 10);
    show($namespace, array_combine($names, array_map($tens, $names)));
}

Time::control();
Fixture::schema();
ini_set('selectcache.secret', 'a secret of some length');
ini_set('selectcache.ttl', '3600');
$verdict = fn () => print preg_replace('/^(?!Net|Advice).*\n/m', '', command(['status'])[1]);
$use = fn (int $times, string $key, callable $make) => array_map(fn () => memoize($key, $make), range(1, $times));
$taking = fn (int $seconds) => fn () => Time::advance($seconds);

report('bulky', fn () => $use(3, 'key', fn () => new Bulky()));
$verdict();

report('cold', fn () => $use(4, 'key', $taking(10)));
$verdict();

$twice = fn (int $first, int $second) => function () use ($use, $taking, $first, $second) {
    $use(1, 'key', $taking($first));
    invalidateAll();
    Time::passRepeats();
    $use(4, 'key', $taking($second));
};
report('steady', $twice(10, 10));
$verdict();
report('outlier', $twice(0, 10));
report('warmed', $twice(10, 0));

// Both runs of the outer one rest on the inner one's single run.
report('nested', function () use ($use, $taking) {
    $outer = fn () => memoize('outer', fn () => $use(1, 'inner', $taking(10)), ttl: 5);
    $use(1, 'inner', $taking(10));
    $outer();
    Time::advance(8);
    $outer();
    $outer();
});
?>
--EXPECTF--
bulky: {"saved":0,"unsure":0,"spent":3,"net":-3,"sure_net":-3}
Net      A LOSS of %s
cold: {"saved":3,"unsure":3,"spent":0,"net":3,"sure_net":0}
Net      An unsure gain of %s
Advice   The gain rests on single runs, which may have been cold, so it may be a loss. They are timed again %s
steady: {"saved":3,"unsure":0,"spent":0,"net":3,"sure_net":3}
Net      A gain of %s
outlier: {"saved":3,"unsure":3,"spent":0,"net":3,"sure_net":0}
warmed: {"saved":0,"unsure":0,"spent":0,"net":0,"sure_net":0}
nested: {"saved":3,"unsure":3,"spent":0,"net":3,"sure_net":0}
