--TEST--
Parameters that do not fit are refused with the cause, and nothing is sent
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\{show, showError, warm};

use const Tests\READ;

$schema = Fixture::schema();
$db = $schema->database(['multiStatements' => true]);
$throws = new class {
    public function __toString(): string
    {
        throw new LogicException('from __toString');
    }
};
$calls = [
    ['DO ?, ?', [1]], ['DO ?', []], ['DO ?', [1, 2]], ['DO :a', []], ['DO :a', ['b' => 1]],
    ['DO :a', ['a' => 1, 'b' => 2]], ['DO ?, :a', [1, 2]], ['DO ?', ['a' => 1]], ['DO ?, ?', [1, 'a' => 2]],
    ['DO ?', [1 => 1]], ['DO ?', [[1]]], ['DO CONCAT(?)', [[1, 2]]], ['DO 1 IN (?)', [[[1]]]], ["DO 'a' ?", ['b']],
    ['DO ??', [1, 2]], ['DO 1; DO ?', [1]], ['DO ?', [NAN]], ['DO ?', [STDIN]], ['DO ?', [new stdClass()]],
    ['DO ?', [$throws]], ['SET @a = ?, @b = ?', [1]],
];
$sent = $schema->server->commandsDuring(function () use ($calls, $db) {
    foreach ($calls as $call) {
        showError(fn () => $db->execute(...$call));
    }
});
show('sent', preg_grep('/^Query (DO|SET @)/', $sent));
showError(fn () => $db->query('SELECT qty FROM item WHERE id = ?'));
showError(fn () => $db->query(READ, ttl: 0));
showError(fn () => $db->query(READ, maxStale: -1));
show('still works', warm(fn () => $db->query(READ)));
?>
--EXPECTF--
ArgumentException: The statement has more placeholders than the 1 given
ArgumentException: The statement has more placeholders than the 0 given
ArgumentException: The statement has placeholders for 1 of the 2 parameters
ArgumentException: No parameter is given for :a
ArgumentException: No parameter is given for :a
ArgumentException: No placeholder takes the parameter :b
ArgumentException: The statement has :a, but the parameters are a list; the two styles do not mix
ArgumentException: The statement has ?, but the parameters are named; the two styles do not mix
ArgumentException: The parameters must be a list for ? (see array_values()), or all have names
ArgumentException: The parameters must be a list for ? (see array_values()), or all have names
ArgumentException: An array can stand only for the whole list of IN (?), or in VALUES ?
ArgumentException: An array can stand only for the whole list of IN (?), or in VALUES ?
ArgumentException: A list of rows needs a tuple before IN, as in (a, b) IN (?)
ArgumentException: A placeholder cannot stand next to a string or another placeholder, because MySQL would join them
ArgumentException: A placeholder cannot stand next to a string or another placeholder, because MySQL would join them
ArgumentException: Only the first of several statements can have placeholders, because %s
ArgumentException: NAN or INF, which MySQL does not have, cannot be a parameter
ArgumentException: A resource cannot be a parameter
ArgumentException: An object of class stdClass cannot be a parameter; a Stringable, a date or a backed enum can
LogicException: from __toString
ArgumentException: The statement has more placeholders than the 1 given
sent: []
ArgumentException: The statement has more placeholders than the 0 given
ArgumentException: ttl must be from 1 to %s
ArgumentException: maxStale must be from 0 to %s
still works: [{"qty":5}]
