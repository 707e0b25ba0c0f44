--TEST--
After beginRequest() a worker makes one trip per request, counts that request alone, and sees every earlier write
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\PhpProcess;
use Tests\Fixture;

use function SelectCache\{beginRequest, lastMemo, lastQuery, memoize, stats, uncached};
use function Tests\{otherProcess, show, write};

use const Tests\READ;

$schema = Fixture::schema();
$writer = otherProcess('Database', $schema->login());
beginRequest();

// The harness has child processes, whose handles count as a way to hear from them.
$worker = PhpProcess::start(['selectcache.clock_reuse_ms' => 60000]);
$worker->run(<<<'PHP'
    $db = new SelectCache\Database(...$login);
    $request = function (?callable $midway = null) use ($db) {
        SelectCache\beginRequest();
        for ($id = 30; $id >= 1; $id--) {
            $qty = $db->queryValue('SELECT qty FROM item WHERE id = ?', [$id]);
            $id === 15 && $midway && $midway();
        }
        return ['qty' => $qty] + array_intersect_key(SelectCache\stats(), ['hits' => 0, 'waits' => 0]);
    };
    $request();
    PHP, ['login' => $schema->login()]);
$warm = fn (string $code = '') => $worker->run("$code; \$request(); return \$request()");
show('SELECTs', $schema->server->countDuring(fn () => show('warm', $warm())));
$writer->run('$door->execute($sql)', ['sql' => write(6)]);
show('after a write', $worker->run('return $request()')['qty']);
show('with a contact', $worker->run('return $request(fn () => usleep(1))')['waits']);

// As under FrankenPHP and Swoole, whose own calls run the requests.
$hosted = '(new SelectCache\Cache())->remember(uniqid(), fn () => [$request(), $request()][1])';
show("inside a server's call", $worker->run("return $hosted"));
show('inside a later call', $worker->run(<<<'PHP'
    SelectCache\beginRequest();
    $read = fn () => $db->queryValue('SELECT qty FROM item WHERE id = ?', [1]);
    $waits = fn () => [$before = SelectCache\stats()['waits'], $read(), SelectCache\stats()['waits'] - $before][2];
    return (new SelectCache\Cache())->remember(uniqid(), fn () => [$waits(), $waits()]);
    PHP));
show('beside a child process', $warm('$child = popen("true", "r")')['waits']);
show('once that is gone', $warm('$child = null')['waits']);

$db = $schema->database();
memoize('key', fn () => $db->query(READ));
$forgotten = SelectCache\Memo::begin('forgotten');
beginRequest();
show('a new request', lastQuery(), lastMemo(), stats()['misses'], stats()['memo_misses'], $forgotten->end('late'));
show('a call around it holds', uncached(fn () => [beginRequest(), $db->query(READ), lastQuery()->reason][2]));
show('so does memoize()', memoize('around', fn () => [beginRequest(), $db->queryValue(READ)][1]), lastMemo()->tables);
?>
--EXPECT--
warm: {"qty":5,"hits":30,"waits":1}
SELECTs: 0
after a write: 6
with a contact: 2
inside a server's call: {"qty":6,"hits":30,"waits":1}
inside a later call: [1,1]
beside a child process: 30
once that is gone: 1
a new request: null null 0 0 false
a call around it holds: "inside uncached()"
so does memoize(): 6 ["test.item"]
