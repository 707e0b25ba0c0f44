--TEST--
Once a page has seen one table's share of a commit, it sees the other's too
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{PhpProcess, Scratch, Wait};
use Tests\Fixture;

use function Tests\{show, warm};

$schema = Fixture::schema('CREATE TABLE a (n INT) SELECT 1 AS n; CREATE TABLE b (n INT) SELECT 1 AS n');
$page = PhpProcess::start(['selectcache.clock_reuse_ms' => 60000]);
$db = $schema->database();
$signal = Scratch::folder() . '/written.php';
warm(fn () => $db->query('SELECT n FROM a'));

// The page waits as an autoloader looks for a file, which does not end its reuse of the clocks.
$page->begin(<<<'PHP'
    $db = new SelectCache\Database(...$login);
    $read = fn ($table) => $db->query("SELECT n FROM $table")[0]['n'];
    $waiting = fopen("$signal.waiting", 'w');
    $seen = [$read('a')];
    fwrite($waiting, 'now');
    while (!file_exists($signal)) {
        continue;
    }
    $seen[] = $read('b');
    $outcome = SelectCache\lastQuery()->outcome;
    return [...$seen, $read('a'), $outcome];
    PHP, ['login' => $schema->login(), 'signal' => $signal]);
Wait::until(fn () => @file_get_contents("$signal.waiting") === 'now');
$db->execute('UPDATE a, b SET a.n = 2, b.n = 2');
warm(fn () => $db->query('SELECT n FROM b'));
touch($signal);
show('a, b, a, and the read of b', ...$page->finish());
?>
--EXPECT--
a, b, a, and the read of b: 1 2 2 "hit"
