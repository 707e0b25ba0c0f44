--TEST--
With MINIMAL and NOBLOB images, a column that REPLACE resets or an upsert's trigger sets counts as changed
--SKIPIF--
<?php
require __DIR__ . '/../../harness/autoload.php';
echo Harness\Programs::usesStockMemcached() ? 'skip stock memcached keeps no log' : '';
?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{Following, Scratch, Time};

Time::control();
$columns = 'qty INT, mark INT DEFAULT 0, story TEXT';
$plain = "CREATE TABLE @ (id INT PRIMARY KEY DEFAULT 1, code INT, $columns)";
$counted = "CREATE TABLE @ (id INT PRIMARY KEY AUTO_INCREMENT, code INT UNIQUE, $columns)";
$coded = "CREATE TABLE @ (id INT PRIMARY KEY DEFAULT 9, code INT UNIQUE, $columns)";
$trigger = "CREATE TRIGGER @_set BEFORE UPDATE ON @ FOR EACH ROW SET NEW.mark = 0, NEW.story = 'new'";
$upsert = 'INSERT INTO @ (code, qty) VALUES (1, 5) ON DUPLICATE KEY UPDATE qty = 5';
$reset = ['mark FROM @ WHERE id = 1', 'story FROM @ WHERE id = 1', 'COUNT(*) FROM @ WHERE mark = 0'];
$otherRow = ['* FROM @ WHERE id = 2'];
$file = Scratch::file('rows', "1\t5\n");

// The table, a write, the reads that it changes, and those that it must spare.
$cases = [
    'replace' => [$plain, 'REPLACE INTO @ (id, qty) VALUES (1, 5)', $reset, $otherRow],
    'by_default' => [$plain, 'REPLACE INTO @ (qty) VALUES (5)', $reset, $otherRow],
    'counter' => [$counted, 'REPLACE INTO @ (code, qty) SELECT 1, 5', $reset, $otherRow],
    'new_key' => [$coded, 'REPLACE INTO @ (code, qty) VALUES (1, 5)', [...$reset, 'qty FROM @ WHERE id = 9'], []],
    'load' => [$counted, "LOAD DATA INFILE '$file' REPLACE INTO TABLE @ (code, qty)", $reset, $otherRow],
    'function' => [
        "$counted; CREATE FUNCTION @_put() RETURNS INT DETERMINISTIC
            BEGIN REPLACE INTO @ (code, qty) VALUES (1, 5); RETURN 1; END",
        'DO @_put()',
        $reset,
        $otherRow,
    ],
    'upsert' => ["$counted; $trigger", $upsert, $reset, $otherRow],
    'moved' => ["$plain; $trigger, NEW.id = 9", $upsert, [...$reset, 'qty FROM @ WHERE id = 9'], []],
    'cascade' => [
        "$plain; CREATE INDEX mark ON @ (mark); $trigger; SET foreign_key_checks = 0;
            CREATE TABLE @_child (mark INT UNIQUE, FOREIGN KEY (mark) REFERENCES @ (mark) ON UPDATE CASCADE);
            INSERT INTO @_child VALUES (7); SET foreign_key_checks = 1",
        $upsert,
        ['* FROM @_child'],
        [],
    ],
    'join' => ["$counted; $trigger", 'UPDATE (SELECT 1 AS id) one JOIN @ USING (id) SET qty = 5', $reset, $otherRow],
    'update' => [$counted, 'UPDATE @ SET qty = 5 WHERE id = 1', ['qty FROM @'], ['mark FROM @', ...$otherRow]],
    'no_counter' => [$plain, 'UPDATE @ SET qty = 5 WHERE id = 1', ['qty FROM @'], $otherRow],
];
$following = new Following('DO 0', ['secure-file-priv=', 'restrict-fk-on-non-standard-key=OFF']);
$sql = $following->schema->sql(...);
foreach (['MINIMAL', 'NOBLOB'] as $image) {
    $writes = $reads = $expected = [];
    foreach ($cases as $name => [$create, $write, $changed, $spared]) {
        $named = fn (string $text) => str_replace('@', strtolower("{$image}_$name"), $text);
        $sql($named("$create; INSERT INTO @ VALUES (1, 1, 1, 7, 'old'), (2, 2, 2, 8, 'old')"));
        $writes[] = $named($write);
        foreach (array_fill_keys($changed, 'miss') + array_fill_keys($spared, 'hit') as $read => $outcome) {
            [$reads[$named($read)], $expected[$named($read)]] = [$named("SELECT $read"), $outcome];
        }
    }
    $sql("SET binlog_row_image = $image");
    // A first write waits for its table's record, and may then invalidate all of the table.
    $following->catchUp();
    array_map(fn ($name) => $sql(str_replace('@', strtolower("{$image}_$name"), <<<'SQL'
        INSERT INTO @ (id, code) VALUES (3, 3); DELETE FROM @ WHERE id = 3
        SQL)), array_keys($cases));
    $outcomes = $following->outcomes($reads, fn () => array_map($sql, $writes));
    echo "$image: ", count($outcomes), " reads\n";
    foreach (array_diff_assoc($outcomes, $expected) as $read => $outcome) {
        echo "  $outcome: $read\n";
    }
}
?>
--EXPECT--
MINIMAL: 42 reads
NOBLOB: 42 reads
