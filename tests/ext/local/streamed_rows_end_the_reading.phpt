--TEST--
A page that has seen a streamed row does not go back to a neighbour's reading from before it
--EXTENSIONS--
mysqli
pcntl
--SKIPIF--
<?php require __DIR__ . '/../precision/skip_without_log.inc'; ?>
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{Scratch, Wait};
use Tests\Fixture;

use function Tests\{awaitStatement, otherProcess, show, write};

use const Tests\READ;

const STREAMED = 'SELECT qty, SPACE(100000) FROM item ORDER BY id FOR UPDATE';

$schema = Fixture::schema();
$signal = Scratch::folder() . '/signal';
$page = otherProcess('mysqli query', $schema->login(), ['selectcache.clock_reuse_ms' => 10000]);
$page->run(<<<'PHP'
    $db = new SelectCache\Database(...$login);
    [$db->queryValue($read), $db->queryValue($read), $door->query($streamed)];
    PHP, ['login' => $schema->login(), 'read' => READ, 'streamed' => STREAMED, 'signal' => $signal]);
$writer = otherProcess('PDO emulated', $schema->login());
$writer->run('$door->execute("BEGIN"); $door->execute($sql)', ['sql' => write(6)]);

// The child shares the page's memory, and takes a reading while the page waits for the writer's lock.
$page->begin(<<<'PHP'
    if (pcntl_fork() === 0) {
        Harness\Wait::until(fn () => is_file($signal), 'the signal');
        (new SelectCache\Database(...$login))->queryValue($read);
        unlink($signal);
        posix_kill(getmypid(), SIGKILL);
    }
    $rows = $door->connection->query($streamed, MYSQLI_USE_RESULT);
    return [(int) $rows->fetch_row()[0], $db->queryValue($read)];
    PHP);
awaitStatement($schema, STREAMED);
touch($signal);
Wait::until(fn () => glob($signal) === [], 'the reading');
$writer->run('$door->execute("COMMIT")');
show('streamed, then cached', ...$page->finish());
?>
--EXPECT--
streamed, then cached: 6 6
