--TEST--
lastQuery() tells a change from an expiry, and names the table that changed
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/Trial.inc';

use Harness\Time;
use Tests\Trial;

use function SelectCache\lastQuery;
use function Tests\{show, warm};

Time::control();
$trial = new Trial();
$trial->reset();
$db = $trial->schema->database();
$sql = 'SELECT label, qty FROM shelf JOIN part ON shelf_id = shelf.id WHERE part.id = 1';
$explain = function (string $label, int $ttl) use ($db, $sql): void {
    $db->query($sql, ttl: $ttl);
    preg_match_all('/expire|test\.\w+/', lastQuery()->reason, $words);
    show($label, lastQuery()->outcome->value, $words[0]);
};

warm(fn () => $db->query($sql, ttl: 100));
$trial->write('UPDATE part SET qty = 6 WHERE id = 1');
$explain('a part changed', 100);
$trial->write("UPDATE part SET qty = 8 WHERE id = 7; UPDATE shelf SET label = 'top' WHERE id = 1");
$explain('a shelf changed, and some other part', 100);
$trial->write('UPDATE part SET qty = 9 WHERE id = 7');
$explain('only some other part', 100);
Time::advance(1.1);
$explain('too old', 1);
?>
--EXPECT--
a part changed: "miss" ["test.part"]
a shelf changed, and some other part: "miss" ["test.shelf"]
only some other part: "hit" []
too old: "miss" ["expire"]
