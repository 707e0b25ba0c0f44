--TEST--
A write to a table without transactions shows at once, in a transaction or when it fails half-way
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Door;
use Tests\Fixture;

use function Tests\{errorOf, show};

Fixture::eachDoor(function (Fixture $test, Door $door) {
    $count = 'SELECT COUNT(*) FROM visit';
    $writer = $test->open();
    show('warm', $test->warm($count));
    $writer->execute('BEGIN');
    $writer->execute('INSERT INTO visit VALUES (1)');
    show('before any commit', $door->value($count));
    $writer->execute('ROLLBACK');
    $test->warm($count);
    show('half done', errorOf(fn () => $writer->execute('INSERT INTO visit VALUES (2), (1)')), $door->value($count));
}, 'CREATE TABLE visit (id INT PRIMARY KEY) ENGINE = MyISAM');
?>
--EXPECT--
warm: 0
before any commit: 1
half done: 1062 2
