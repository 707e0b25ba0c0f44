--TEST--
A change whose event arrives long before it is visible is ticked again when it is
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{Clocks, DatabaseFiles, Following, PhpProcess, Time, Wait};

Time::control();
$plugin = DatabaseFiles::isMariaDb() ? [] : ['plugin-load-add=semisync_source.so'];
$following = new Following(
    'CREATE TABLE item (qty INT); INSERT INTO item VALUES (5)',
    ['gtid-mode=ON_PERMISSIVE', ...$plugin],
);
$db = $following->schema->database();
$read = fn () => $db->query('SELECT qty FROM item')[0]['qty'];
$writer = PhpProcess::withoutExtension();

// With no replica to acknowledge it, a semi-synchronous commit hangs between the binlog and the table.
$semiSync = 'GLOBAL rpl_semi_sync_' . (DatabaseFiles::isMariaDb() ? 'master' : 'source');
$following->database->sql("SET {$semiSync}_wait_point = AFTER_SYNC, {$semiSync}_timeout = 600000");
$withoutPlainGtid = ["SET gtid_next = 'ANONYMOUS'", "SET gtid_next = 'AUTOMATIC:tag'"];
$kinds = ['DO 1', ...(DatabaseFiles::isMariaDb() ? [] : $withoutPlainGtid)];
$changes = [];
foreach ($kinds as $kind) {
    $following->database->sql("SET {$semiSync}_enabled = 1");
    $old = $read();
    $isTicked = (new Clocks($following->servers[0]))->watch('test.item');
    $writer->begin(
        '$pdo = new PDO(...$login); $pdo->exec($kind); $pdo->exec("UPDATE item SET qty = qty + 1");',
        ['login' => $following->schema->login(), 'kind' => $kind],
    );

    Wait::until($isTicked, 'the first tick');
    usleep(400_000); // past the echoes that go by time alone
    $afterTick = $read() - $old;
    $following->database->sql("SET {$semiSync}_enabled = 0");
    $writer->finish();
    $following->catchUp();
    $changes[$kind] = "$afterTick after the first tick, " . ($read() - $old) . ' after the commit';
}
echo count(array_unique($changes)) === 1 ? current($changes) : print_r($changes, true), "\n";
?>
--EXPECT--
0 after the first tick, 1 after the commit
