--TEST--
A search that lost a row to an update of another FULLTEXT index is not kept, and other updates spare it
--SKIPIF--
<?php require __DIR__ . '/skip_without_log.inc'; ?>
--INI--
selectcache.mysqlnd=all
selectcache.transactions=1
--FILE--
<?php

require __DIR__ . '/Trial.inc';

use Harness\Door;
use Tests\Trial;

use function Tests\warm;

$trial = new Trial('', '');
$trial->table(
    '(id INT PRIMARY KEY, title TEXT, body TEXT, views INT, FULLTEXT (title), FULLTEXT (body))',
    "(1, 'plum', 'pear', 0), (2, 'plum', 'lime', 0), (3, 'date', 'kiwi', 0)",
);
$search = "id FROM t WHERE MATCH (title) AGAINST ('plum' IN BOOLEAN MODE) ORDER BY id";
$update = "UPDATE t SET body='figs' WHERE id=1";

// The update gives its row a new document id, by which an older snapshot finds no row.
foreach (['stored' => false, 'served' => true] as $kind => $isWarm) {
    $trial->play($kind, function (Door $door, bool $binds) use ($trial, $search, $update, $isWarm): string {
        warm(fn () => Trial::read($door, $isWarm ? $search : 'views FROM t'));
        $door->execute('START TRANSACTION WITH CONSISTENT SNAPSHOT');
        $trial->write($update, $door->name);
        $inside = Trial::read($door, $search);
        $door->execute('COMMIT');

        return "$inside, then " . Trial::read($door, $search);
    });
}

// Without a transaction, only a race gives the search an older snapshot. Its result must not outlive the update.
$trial->spare('a column of the other index', $search, $update);
$trial->spare('a column of no index', $search, 'UPDATE t SET views=1 WHERE id=1');
$trial->spare('a read that does not search', 'title FROM t', $update);
?>
--EXPECT--
stored: 2, then 1 2
served: 2, then 1 2
a column of the other index: miss
a column of no index: hit
a read that does not search: hit
