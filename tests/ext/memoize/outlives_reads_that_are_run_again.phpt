--TEST--
A value outlives reads that expire and come back the same, but no TTL of its own or of a value inside it
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Time;
use Tests\Fixture;

use function SelectCache\memoize;
use function Tests\show;

use const Tests\READ;

Time::control();
$schema = Fixture::schema();
$db = $schema->database();
$read = fn (int $ttl = 100) => $db->queryValue(READ, ttl: $ttl);
$timed = fn () => $db->queryValue('SELECT COUNT(*) FROM item WHERE updated_at > NOW()', nowTtl: 100);
$values = [
    'plain' => fn () => $read(),
    'inner value of 150 s' => fn () => memoize('inner', $read, ttl: 150),
    'inner hit of 150 s' => fn () => memoize('inner', $read, ttl: 150),
    'also read for 30 s' => fn () => [$read(), $read(30)],
    'present time' => $timed,
];
foreach ($values as $key => $compute) {
    memoize($key, $compute, ttl: 400);
}
$visit = function (string $when) use ($values) {
    show($when, array_values(array_filter(array_keys($values), fn ($key) => SelectCache\Memo::begin($key, 400)->hit)));
};

$visit('at once');
Time::advance(50);
$visit('after 50 s');
Time::advance(60);
$visit('the reads have expired');
[$read(), $timed()];
$visit('and are run again');
Time::advance(110);
[$read(), $timed()];
$visit('after 220 s');
Time::advance(110);
$schema->sql('UPDATE item SET qty = 9');
[$read(), $timed()];
$visit('after 330 s, and a write from outside');
Time::advance(80);
$timed();
$visit('after 410 s');
?>
--EXPECT--
at once: ["plain","inner value of 150 s","inner hit of 150 s","also read for 30 s","present time"]
after 50 s: ["plain","inner value of 150 s","inner hit of 150 s","present time"]
the reads have expired: []
and are run again: ["plain","inner value of 150 s","inner hit of 150 s","also read for 30 s","present time"]
after 220 s: ["plain","also read for 30 s","present time"]
after 330 s, and a write from outside: ["present time"]
after 410 s: []
