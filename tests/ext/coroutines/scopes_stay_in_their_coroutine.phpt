--TEST--
cached(), uncached() and memoize() hold only in the coroutine that called them
--INI--
selectcache.mysqlnd=marked
--FILE--
<?php
require __DIR__ . '/coroutines.inc';

$schema = Tests\Fixture::schema();
Tests\phpWithCoroutines()(<<<'PHP'
    $open = fn () => Harness\Door::open('PDO emulated', $login);
    $selects = function (Harness\Door $door) {
        $before = Tests\selects($door);
        $door->value(Tests\READ);
        return Tests\selects($door) - $before;
    };
    // Runs $meanwhile in one coroutine while another waits inside $scope.
    $during = function (callable $scope, callable $meanwhile) use ($open) {
        $isInside = $isDone = false;
        $wait = function () use (&$isInside, &$isDone) {
            $isInside = true;
            Tests\until(function () use (&$isDone) { return $isDone; });
        };
        Tests\together(fn () => $scope($wait, $open()), function () use (&$isInside, &$isDone, $meanwhile, $open) {
            Tests\until(function () use (&$isInside) { return $isInside; });
            $meanwhile($open());
            $isDone = true;
        });
    };
    $db = new SelectCache\Database(...$login);
    $door = $open();
    SelectCache\cached(fn () => Tests\warm(fn () => $door->value(Tests\READ)));
    Tests\warm(fn () => $db->queryValue(Tests\READ));

    $during(
        fn ($wait, $door) => SelectCache\cached(fn () => Tests\show('inside cached()', [$wait(), $selects($door)][1])),
        fn ($door) => Tests\show('beside cached()', $selects($door)),
    );
    $during(
        fn ($wait) => SelectCache\uncached($wait),
        fn () => Tests\show('beside uncached()', $db->queryValue(Tests\READ), SelectCache\lastQuery()->outcome),
    );
    $during(
        fn ($wait) => SelectCache\cached($wait, maxStale: 600),
        fn ($door) => Tests\show('beside maxStale', $door->execute(Tests\WRITE), $db->queryValue(Tests\READ)),
    );

    $memoize = fn (callable $compute) => [SelectCache\memoize('label', $compute), SelectCache\lastMemo()->outcome];
    $during(
        fn ($wait, $door) => $memoize(fn () => [$wait(), $door->value('SELECT label FROM shelf WHERE id = 1')][1]),
        fn ($door) => Tests\show('beside memoize()', $selects($door), $door->execute(Tests\write(7))),
    );
    Tests\show('the value', $memoize(fn () => 'computed again'), SelectCache\lastMemo()->tables);

    Tests\together(function () use ($db) {
        SelectCache\memoize('parent', fn () => go(fn () => $db->queryValue(Tests\READ)));
        Tests\show('with a child', SelectCache\lastMemo()->reason);
    });
    PHP, ['login' => $schema->login()]);
?>
--EXPECT--
beside cached(): 1
inside cached(): 0
beside uncached(): 5 "hit"
beside maxStale: 1 6
beside memoize(): 1 1
the value: ["north","hit"] ["test.shelf"]
with a child: "not stored: it started a coroutine: what that reads is not followed"
