--TEST--
selectcache top and metrics show what all workers did, name the write that costs the hits, and hold no value
--SKIPIF--
<?php getenv('SELECTCACHE_MEMCACHED') && exit('skip without a log, no write is named') ?>
--FILE--
<?php
require __DIR__ . '/command.inc';

use Harness\{Process, Programs, Scratch, Wait};
use Tests\Fixture;

use function Tests\{command, inWorker, metrics, show};

$schema = Fixture::schema("CREATE TABLE `odd\e[2J` (id INT);");
inWorker($schema->login(), <<<'PHP'
    for ($i = 0; $i < 20; $i++) {
        $db->query('SELECT qty > 0 FROM item WHERE id = 3');
        $db->query("SELECT label FROM shelf WHERE label <> 'secret-value'");
        $db->query("SELECT NOW(), id FROM `odd\e[2J` /* secret-comment */");
        $i % 2 && $db->execute('UPDATE item SET qty = qty + 1 WHERE id = ?', [3]);
    }
    $db->execute("INSERT INTO item (id, qty) VALUES (9, 424242)");
    try {
        $db->query("SELECT id FROM item WHERE qty = 'O'secret or O'secret'");
    } catch (SelectCache\DatabaseException) {
    }
    array_map(fn () => SelectCache\memoize('one', fn () => 1), range(1, 4));
    PHP);
Wait::until(fn () => metrics()['requests'] > 0, 'the counts');
[$status, $text] = command(['top']);
echo "$status\n$text";

$counts = metrics();
show('reads', $counts['hits'] + $counts['misses'] + $counts['bypasses'], $counts['writes'], $counts['server_up']);
show('all needless', $counts['needless_misses'] >= 9 && $counts['needless_misses'] === $counts['refills']);
show('time', $counts['database_seconds'] > 0, $counts['saved_seconds'] > 0);
show('values', preg_match('/secret|424242/', $text . json_encode(SelectCache\Hosts::summaries())));

$file = Scratch::file('metrics', command(['metrics'])[1]);
echo Process::run(['sh', '-c', '"$0" check metrics <"$1" && echo valid', Programs::installed('promtool'), $file]);

// Another worker's counts are added, and survive a dead first clock server.
Fixture::$servers[0]->stop();
inWorker($schema->login(), '$db->execute("DELETE FROM item WHERE id = 9");', ['error_log' => '/dev/null']);
Wait::until(fn () => metrics()['writes'] > 0, 'the counts');
show('one server down', metrics()['writes'], metrics()['server_up']);
echo preg_replace('/^(?!DOWN).*\n/m', '', command(['top'])[1]);
Fixture::$servers[1]->stop();
show('both down', metrics());
?>
--EXPECTF--
0
Namespace %s, the last minute: 1 request on 1 host
Net      A%s of %f %s, %f %s a request: %f %s saved, %f %s spent
Trips    %f to the database and %f to the cache a request, for 72.0 statements
Reads    61, %d% hits. Writes: 11. On the database: %f %s
Misses   %d after a write, 100% needless (the same rows came back)
Memoized 4, 75% hits
%A
  database       net     reads      hits  Reads, and why they missed
%A%w%f %s -%f %s        20        0%  SELECT NOW(), id FROM `odd [2J`
                                            it uses the present time
%A
    misses       net    writes  Writes, and what they invalidate
%w%d%w-%f %s        10  UPDATE item SET qty = qty + ? WHERE id = ?
%w%d x SELECT qty > ? FROM item WHERE id = ?
%w0%w-%f %s         1  INSERT INTO item (id, qty) VALUES (%s)
reads: 61 11 2
all needless: true
time: true true
values: 0
valid
one server down: 1 1
DOWN: 127.0.0.1:%d does not answer, so counts may be missing
both down: {"server_up":0}
