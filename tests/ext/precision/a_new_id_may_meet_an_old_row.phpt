--TEST--
An upsert or REPLACE shows where its generated id is one that a row has, and spares other rows where it cannot be
--SKIPIF--
<?php require __DIR__ . '/skip_without_log.inc'; ?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/Trial.inc';

use Tests\Trial;

use function Tests\warm;

$trial = new Trial('CREATE TABLE parent (id INT PRIMARY KEY)', 'DO 1');
$db = $trial->schema->database();
$writer = $trial->schema->database();
$writer->execute("SET sql_mode = ''");

/** Servers differ in which ids meet a row, so each says for itself what is right. */
$try = function (string $kind, string $table, string $setUp, string $write) use ($trial, $db, $writer): void {
    $trial->reset();
    $trial->schema->sql("DROP TABLE IF EXISTS t; DELETE FROM parent; CREATE TABLE t $table; $setUp");
    $read = fn () => $db->query('SELECT v FROM t WHERE sku = 1');
    warm($read);
    try {
        $writer->execute($write);
    } catch (SelectCache\DatabaseException $error) {
        in_array($error->getCode(), [167, 1452], true) || throw $error; // no id is left; no such parent
    }
    echo "$kind: ", $read() === SelectCache\uncached($read) ? 'right' : 'WRONG', "\n";
};
$row = fn (int $id) => "INSERT INTO t (id, sku, v) VALUES ($id, 1, 0)";
$upsert = 'INSERT INTO t (sku) VALUES (7) ON DUPLICATE KEY UPDATE v = 9';
$rest = 'sku INT UNIQUE, v INT';

$groups = "(g INT DEFAULT 1, h INT DEFAULT 5, id INT AUTO_INCREMENT, $rest, PRIMARY KEY (g, id), UNIQUE (h, id))";
$second = 't (g, h, sku) VALUES (2, 5, 7)';
$try('a counter for each group', "$groups ENGINE MyISAM", $row(1), "INSERT $second ON DUPLICATE KEY UPDATE v = 9");
$try('the same, in a REPLACE', "$groups ENGINE MyISAM", $row(1), "REPLACE $second");
$try(
    'an id that a cascade moved',
    "(id INT AUTO_INCREMENT PRIMARY KEY, $rest, FOREIGN KEY (id) REFERENCES parent (id) ON UPDATE CASCADE)",
    "INSERT INTO parent VALUES (1); {$row(1)}; UPDATE parent SET id = 2",
    $upsert,
);
$try(
    'a descending key',
    "(id INT AUTO_INCREMENT, $rest, PRIMARY KEY (id DESC))",
    "{$row(2)}; INSERT INTO t VALUES (1, 2, 0); ALTER TABLE t AUTO_INCREMENT = 2",
    $upsert,
);
$counter = $trial->schema->server->isMariaDb() ? 'FLOAT' : 'MEDIUMINT UNSIGNED';
$try('a counter that stands still', "(id $counter AUTO_INCREMENT PRIMARY KEY, $rest)", $row(16777215)
    . '; UPDATE IGNORE t SET id = id + 1', $upsert);
$last = $row(2147483647);
$try(
    'the last id, and then another row',
    '(id INT AUTO_INCREMENT UNIQUE, sku INT PRIMARY KEY, v INT)',
    "$last, (5, 2, 0)",
    'INSERT INTO t (sku) VALUES (7), (2) ON DUPLICATE KEY UPDATE v = 9',
);
$plain = "(id INT AUTO_INCREMENT PRIMARY KEY, $rest)";
$try('the last id, which is then changed', $plain, $last, "$upsert, id = 5");
$writer->execute('SET auto_increment_increment = 4');
$try('the last id in steps of 4', $plain, str_replace('647', '645', $last), $upsert);
$trial->schema->sql('DROP TABLE t');

$trial->table($plain, '(1, 1, 0), (2, 2, 0)');
foreach (['([2])', '([2]), ([3])'] as $rows) {
    $write = "INSERT INTO t (sku) VALUES $rows ON DUPLICATE KEY UPDATE v = 9";
    $trial->spare("a plain counter, $rows", 'v FROM t WHERE sku=[1]', $write);
}
?>
--EXPECT--
a counter for each group: right
the same, in a REPLACE: right
an id that a cascade moved: right
a descending key: right
a counter that stands still: right
the last id, and then another row: right
the last id, which is then changed: right
the last id in steps of 4: right
a plain counter, ([2]): hit
a plain counter, ([2]), ([3]): hit
