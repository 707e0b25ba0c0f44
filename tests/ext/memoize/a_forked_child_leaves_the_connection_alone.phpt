--TEST--
memoize() in a forked child sends nothing on a connection that is its parent's
--EXTENSIONS--
pcntl
posix
pdo_mysql
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\show;

$schema = Fixture::schema();
$pdo = $schema->pdo();
$inChild = function (): void {
    if (($child = pcntl_fork()) === 0) {
        SelectCache\memoize('key', fn () => 1);
        posix_kill(getmypid(), SIGKILL);
    }
    pcntl_waitpid($child, $status);
};
show('child', $schema->server->questionsDuring($inChild));
show('parent', $schema->server->questionsDuring(fn () => SelectCache\memoize('key', fn () => 1)));
?>
--EXPECT--
child: 0
parent: 1
