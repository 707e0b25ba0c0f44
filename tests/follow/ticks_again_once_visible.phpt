--TEST--
A change whose event arrives long before it is visible is ticked again when it is
--FILE--
<?php
require __DIR__ . '/../support/harness.inc';

use Harness\{DatabaseFiles, Following, PhpProcess, Wait};

$plugin = DatabaseFiles::isMariaDb() ? [] : ['plugin-load-add=semisync_source.so'];
$following = new Following(
    'CREATE TABLE item (qty INT); INSERT INTO item VALUES (5)',
    ['gtid-mode=ON', 'enforce-gtid-consistency=ON', ...$plugin],
);
$db = $following->schema->database();
$read = fn () => $db->query('SELECT qty FROM item')[0]['qty'];
$clock = fn () => $following->servers[0]->command('get sc:clock:test.item');

// With no replica to acknowledge it, a semi-synchronous commit hangs between the binlog and the table.
$semiSync = 'GLOBAL rpl_semi_sync_' . (DatabaseFiles::isMariaDb() ? 'master' : 'source');
$following->database->sql("SET {$semiSync}_wait_point = AFTER_SYNC, {$semiSync}_timeout = 600000");
$following->database->sql("SET {$semiSync}_enabled = 1");
$read();
$before = $clock();
$writer = PhpProcess::withoutExtension();
$writer->begin('(new PDO(...$login))->exec("UPDATE item SET qty = 6")', ['login' => $following->schema->login()]);

Wait::until(fn () => $clock() !== $before, 'the first tick');
usleep(400_000); // past the echoes that go by time alone
echo 'after the first tick: ', $read(), "\n";
$following->database->sql("SET {$semiSync}_enabled = 0");
$writer->finish();
$following->catchUp();
echo 'after the commit: ', $read(), "\n";
?>
--EXPECT--
after the first tick: 5
after the commit: 6
