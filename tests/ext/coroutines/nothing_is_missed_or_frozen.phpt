--TEST--
No clocks are reused where a switch or a hooked call could go unseen, and a coroutine waits for no lease
--INI--
selectcache.mysqlnd=all
selectcache.clock_reuse_ms=60000
selectcache.lease_ms=600000
--FILE--
<?php
require __DIR__ . '/coroutines.inc';

use Tests\Fixture;

use function Tests\phpWithCoroutines;

$schema = Fixture::schema();
phpWithCoroutines()(<<<'PHP'
    $db = new SelectCache\Database(...$login);
    $read = fn () => $db->queryValue(Tests\READ);
    $waits = fn (callable $work) => -SelectCache\stats()['waits'] + [$work(), SelectCache\stats()['waits']][1];
    Tests\warm($read);
    $twoReads = fn () => [SelectCache\beginRequest(), $waits(fn () => [$read(), usleep(1000), $read()])][1];
    $threeReads = fn () => [SelectCache\beginRequest(), $waits(fn () => [$read(), $read(), $read()])][1];
    Tests\show('trips without hooks', $threeReads());
    Tests\installHooks();
    Tests\show('around a hooked sleep', $twoReads());
    Tests\together(fn () => Tests\show('in a coroutine', $threeReads()));
    PHP, ['login' => $schema->login()]);

// Each case would hang for lease_ms if it waited.
ini_set('selectcache.secret', 'under which both processes share memos');
$holder = Harness\PhpProcess::start();
$holder->run('$memo = SelectCache\Memo::begin("theirs");
    $fiber = new Fiber(fn () => (new SelectCache\Cache())->remember("theirs", Fiber::suspend(...))); $fiber->start()');
phpWithCoroutines()(<<<'PHP'
    Tests\together(function () {
        Tests\show('memoize() beside another process', SelectCache\memoize('theirs', fn () => 1));
        Tests\show('remember() beside another process', (new SelectCache\Cache())->remember('theirs', fn () => 2));
    });
    $holds = $isDone = false;
    Tests\together(
        function () use (&$holds, &$isDone) {
            SelectCache\memoize('ours', function () use (&$holds, &$isDone) {
                $holds = true;
                Tests\until(function () use (&$isDone) { return $isDone; });
            });
        },
        function () use (&$holds, &$isDone) {
            Tests\until(function () use (&$holds) { return $holds; });
            Tests\show('memoize() beside another coroutine', SelectCache\memoize('ours', fn () => 3));
            $isDone = true;
        },
    );

    $open = fn () => Harness\Door::open('PDO emulated', $login);
    $sql = 'SELECT qty FROM item WHERE id = 3';
    $isLocked = false;
    $read = function () use ($open, $sql, &$isLocked) {
        Tests\until(function () use (&$isLocked) { return $isLocked; });
        Tests\show('one query in two coroutines', $open()->value($sql), SelectCache\lastQuery()->outcome);
    };
    Tests\together($read, $read, function () use ($open, $sql, &$isLocked) {
        ($door = $open())->value(Tests\READ);
        $door->execute('LOCK TABLES item WRITE');
        $isLocked = true;
        Tests\until(fn () => count(array_keys(array_column($door->query('SHOW PROCESSLIST'), 'Info'), $sql)) === 2);
        $door->execute('UNLOCK TABLES');
    });
    PHP, ['login' => $schema->login()]);
?>
--EXPECT--
trips without hooks: 1
around a hooked sleep: 2
in a coroutine: 3
memoize() beside another process: 1
remember() beside another process: 2
memoize() beside another coroutine: 3
one query in two coroutines: 7 "miss"
one query in two coroutines: 7 "miss"
