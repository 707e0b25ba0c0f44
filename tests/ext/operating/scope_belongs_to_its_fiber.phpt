--TEST--
uncached() ends with its call, also by an exception, and does not reach other fibers
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function SelectCache\uncached;
use function Tests\{show, showError};

use const Tests\READ;

$schema = Fixture::schema();
$db = $schema->database();
$db->query(READ);
$selects = fn () => $schema->server->countDuring(fn () => $db->query(READ));

showError(fn () => uncached(fn () => throw new LogicException('thrown')));
show('afterwards', $selects());

$fiber = new Fiber(fn () => uncached(fn () => [Fiber::suspend(), $selects()][1]));
$fiber->start();
show('while a fiber is inside', $selects());
$fiber->resume();
show('in the fiber', $fiber->getReturn());
?>
--EXPECT--
LogicException: thrown
afterwards: 0
while a fiber is inside: 0
in the fiber: 1
