--TEST--
CALL's extra results are drained; several statements and LOCAL INFILE work only when asked for
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Scratch;
use SelectCache\Database;
use Tests\Fixture;

use function Tests\{errorOf, show, warm};

use const Tests\{READ, WRITE};

$schema = Fixture::schema(<<<'SQL'
    CREATE PROCEDURE two() BEGIN SELECT 1 AS a; SELECT 2 AS b; UPDATE item SET qty = qty + 1; END;
    CREATE PROCEDURE late() BEGIN SELECT 1 AS a; UPDATE item SET qty = qty + 1; SELECT nothing; END;
    SQL);
$db = $schema->database();
$qty = fn () => warm(fn () => $db->query(READ))[0]['qty'];
show('CALL', $qty(), $db->query('CALL two()'), $qty());
show('a late error', errorOf(fn () => $db->query('CALL late()')), $qty());

$both = "UPDATE shelf SET label = 'x'; UPDATE item SET qty = 1";
show('two statements', errorOf(fn () => $db->execute($both)), $qty());
$multi = $schema->database(['multiStatements' => true]);
show('when asked for', $multi->execute($both), $qty());
show('a read and a write', $multi->query(READ . '; ' . WRITE), $qty());

[['before' => $before]] = $schema->sql('SELECT @@local_infile AS `before`');
$schema->sql('SET GLOBAL local_infile = 1');
$load = fn (Database $db, string $file)
    => $db->execute('LOAD DATA LOCAL INFILE ? REPLACE INTO TABLE item (id, qty)', [$file]);
$file = Scratch::file('items.tsv', "1\t42\n");
show('a local file is refused', errorOf(fn () => $load($db, $file)) > 0, $qty());
$loader = $schema->database(['localInfile' => true]);
show('a missing file', errorOf(fn () => $load($loader, "$file.absent")) > 0);
show('when asked for', $load($loader, $file), $qty());
$schema->sql("SET GLOBAL local_infile = $before");
?>
--EXPECT--
CALL: 5 [{"a":1}] 6
a late error: 1054 7
two statements: 1064 7
when asked for: 2 1
a read and a write: [{"qty":1}] 6
a local file is refused: true 6
a missing file: true
when asked for: 2 42
