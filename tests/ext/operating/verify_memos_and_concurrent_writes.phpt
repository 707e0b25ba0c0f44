--TEST--
selectcache.verify checks all reads of a memo that it picks, and takes no unfinished write for a difference
--FILE--
<?php
require __DIR__ . '/command.inc';

use Harness\{Programs, Wait};
use Tests\Fixture;

use function SelectCache\{lastMemo, memoize, stats};
use function Tests\{awaitStatement, errorOf, inWorker, logToFile, metrics, otherProcess, show, warm, write};

use const Tests\READ;

logToFile();
$schema = Fixture::schema('CREATE TABLE gone AS SELECT 1 AS n; CREATE TABLE other AS SELECT 1 AS n;');
$db = $schema->database();

inWorker($schema->login(), 'array_map(fn () => SelectCache\memoize("k", fn () => 1), [1, 2, 3]);', [
    'selectcache.verify' => 1,
]);
Wait::until(fn () => metrics()['memo_misses'] > 0, 'the counts');
show('a trial reports the hits that memos would get', metrics()['memo_hits'], metrics()['memo_misses']);

$computed = 0;
$page = function () use ($db, &$computed) {
    return memoize('page', function () use ($db, &$computed) {
        $computed++;

        return memoize('part', fn () => $db->queryValue('SELECT n FROM other'));
    });
};
$page();
ini_set('selectcache.verify', '0.1');
for ($computed = 0; $computed < 10;) {
    $page();
}
show('reads verified in 10 memos that were', stats()['verified']);
$schema->sql('UPDATE other SET n = 2');
Wait::until(fn () => $page() === 2, 'a verified memo');
ini_set('selectcache.verify', '0');
show('the wrong value is gone', $page(), stats()['differences']);

$read = fn () => $db->queryValue('SELECT n FROM gone');
warm($read);
$schema->sql('DROP TABLE gone');
ini_set('selectcache.verify', '1');
show('a verified read fails', memoize('apology', fn () => errorOf($read)), lastMemo()->reason);

// The write is held up while the old rows are read, and its process is stopped before it can tick. Only a log keeps
// them from being cached again.
ini_set('selectcache.invalidation', 'tables');
warm(fn () => $db->queryValue(READ));
$lock = $schema->pdo();
$lock->exec('BEGIN');
$lock->query(READ . ' FOR UPDATE');
$writer = otherProcess('Database', $schema->login());
$writer->begin('$door->query($sql);', ['sql' => write(6)]);
awaitStatement($schema, write(6));
Programs::usesStockMemcached() ? warm(fn () => $db->queryValue(READ)) : $db->queryValue(READ);
$writer->process->pause();
$lock->exec('COMMIT');
Wait::until(fn () => $db->queryValue(READ) === 6, 'the commit');
show('differences after a concurrent write', stats()['differences'] - 1);
$writer->process->resume();
$writer->finish();
?>
--EXPECT--
a trial reports the hits that memos would get: 2 1
reads verified in 10 memos that were: 10
the wrong value is gone: 2 1
a verified read fails: 1146 "not stored: something inside it failed: a statement"
differences after a concurrent write: 0
