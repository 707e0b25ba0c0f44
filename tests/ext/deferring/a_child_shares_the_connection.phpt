--TEST--
A child that uses its parent's connection finds its transaction begun, and leaves no reply behind
--EXTENSIONS--
mysqli
pcntl
posix
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\{show, write};

use const Tests\READ;

$schema = Fixture::schema();
$link = $schema->mysqli();
$run = fn (string ...$steps) => array_map($link->query(...), $steps);
$inChild = function (string ...$steps) use ($run): void {
    if (($child = pcntl_fork()) === 0) {
        $run(...$steps);
        posix_kill(getmypid(), SIGKILL);
    }
    pcntl_waitpid($child, $status);
};
$run(READ, 'BEGIN', READ, 'COMMIT');

$run('BEGIN');
show('deferred', str_contains(SelectCache\lastQuery()->reason, 'without waiting'));
$inChild(write(9));
$run(READ . ' FOR UPDATE', 'ROLLBACK');
show("after the parent's ROLLBACK", $schema->sql(READ)[0]['qty']);

$inChild('BEGIN', READ, 'COMMIT');
$result = $link->query("SELECT 'mine'");
show("after the child's COMMIT", $result === true ? 'no rows' : $result->fetch_column());
?>
--EXPECT--
deferred: true
after the parent's ROLLBACK: 5
after the child's COMMIT: "mine"
