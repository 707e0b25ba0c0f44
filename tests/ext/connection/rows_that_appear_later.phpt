--TEST--
Rows that appear only after their statement has returned are not hidden by a hit
--SKIPIF--
<?php
require __DIR__ . '/../../../harness/autoload.php';

echo Harness\DatabaseFiles::isMariaDb() ? '' : 'skip only MariaDB has WRITE CONCURRENT and delays an insert';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{Door, Wait};
use Tests\Fixture;

use function Tests\show;

const COUNT = 'SELECT COUNT(*) FROM visit';

Fixture::eachDoor(function (Fixture $fixture, Door $reader) {
    $seen = fn () => array_map(fn () => $reader->value(COUNT), [1, 2, 3])[2];
    $await = fn (int $count) => Wait::until(fn () => current($fixture->schema->sql(COUNT)[0]) === $count, 'the row');

    foreach (['UNLOCK TABLES', 'BEGIN', 'LOCK TABLES shelf READ', null] as $index => $release) {
        $writer = $fixture->open();
        $writer->execute('LOCK TABLES visit WRITE CONCURRENT');
        $writer->execute('INSERT INTO visit VALUES (1)');
        $before = $seen();
        $release === null ? $writer = null : $writer->execute($release);
        $await($index + 1);
        show($release ?? 'closing', $before, $seen());
    }

    // Nothing tells when this one lands.
    $why = fn () => preg_replace('/\w+\./', '', SelectCache\lastQuery()->reason);
    $writer = $fixture->open();
    $writer->execute('INSERT DELAYED INTO late VALUES (1)');
    show('delayed', $fixture->caches('SELECT COUNT(*) FROM late'), $why());
    $writer->execute('CALL defer()');
    show('in a procedure', $fixture->caches('SELECT COUNT(*) FROM later'), $why());
}, <<<'SQL'
    CREATE TABLE visit (n INT) ENGINE=MyISAM; CREATE TABLE late LIKE visit; CREATE TABLE later LIKE visit;
    CREATE PROCEDURE defer() INSERT DELAYED INTO later VALUES (1)
    SQL);
?>
--EXPECT--
UNLOCK TABLES: 0 1
BEGIN: 1 2
LOCK TABLES shelf READ: 2 3
closing: 3 4
delayed: false "a change to late is under way"
in a procedure: false "a change to later is under way"
