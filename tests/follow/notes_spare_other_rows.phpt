--TEST--
In each binlog format a write reaches the reads that it changes and spares others, be it PHP's or an outside one
--SKIPIF--
<?php
require __DIR__ . '/../../harness/autoload.php';
echo Harness\Programs::usesStockMemcached() ? 'skip stock memcached keeps no log' : '';
?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{Following, Time};

Time::control();
// A write, the reads that it changes, and those that it must spare. Each case has its own `part` and `shelf`.
$cases = [
    'another row' => [
        'UPDATE part SET qty = 8 WHERE id = 7',
        ['qty FROM part WHERE id = 7', "worth FROM part WHERE id = '07'", 'COUNT(*) FROM part WHERE qty = 8'],
        ['* FROM part WHERE id = 1', "* FROM part WHERE sku = 'cafe'", 'COUNT(*) FROM part WHERE shelf_id = 2'],
    ],
    'by a string' => [
        "UPDATE part SET qty = 6 WHERE sku = 'cafe'",
        ["qty FROM part WHERE sku = 'CAFÉ'", "COUNT(*) FROM part WHERE touched > '2021-01-01'"],
        ["qty FROM part WHERE sku = 'bolt'"],
    ],
    'the key' => [
        'UPDATE part SET id = -9, shelf_id = 1 WHERE id = 7',
        ['qty FROM part WHERE id = -9', 'qty FROM part WHERE id = 7', 'COUNT(*) FROM part WHERE shelf_id = 2'],
        ['qty FROM part WHERE id = 1'],
    ],
    'insert' => [
        "INSERT INTO part (sku, qty) VALUES ('new', 2.6)",
        ["qty FROM part WHERE sku = 'NEW'", 'COUNT(*) FROM part WHERE qty = 3', 'COUNT(*) FROM part WHERE price = 1.5'],
        ['* FROM part WHERE id = 3', "qty FROM part WHERE sku = 'old'"],
    ],
    'replace' => [
        "REPLACE INTO part (id, sku) VALUES (1, 'bolt')",
        ['qty FROM part WHERE id = 7', "qty FROM part WHERE sku = 'cafe'"],
        ['* FROM shelf'],
    ],
    'no cascade' => [
        "UPDATE shelf SET label = 'west' WHERE id = 2",
        ['label FROM shelf WHERE id = 2'],
        ['* FROM part', '* FROM shelf WHERE id = 1'],
    ],
    'cascade' => [
        'DELETE FROM shelf WHERE id = 2',
        ['shelf_id FROM part WHERE id = 7', 'COUNT(*) FROM shelf'],
        ['* FROM shelf WHERE id = 1'],
    ],
    'cascade of a key' => ['UPDATE shelf SET id = 4 WHERE id = 2', ['shelf_id FROM part WHERE id = 7'], []],
];
$forEachCase = fn (callable $sqlOf) => array_map(
    fn (array $case, int $number) => preg_replace('/\b(part|shelf)\b/', "\$1_$number", $sqlOf($case)),
    $cases,
    array_keys(array_values($cases)),
);
$following = new Following(implode(';', $forEachCase(fn () => <<<'SQL'
    CREATE TABLE shelf (id INT PRIMARY KEY, label VARCHAR(20), about TEXT);
    CREATE TABLE part (id INT AUTO_INCREMENT PRIMARY KEY, sku VARCHAR(20) COLLATE utf8mb4_general_ci UNIQUE,
        shelf_id INT, qty INT NOT NULL DEFAULT 0, price DECIMAL(6,2) DEFAULT 1.50, picture BLOB,
        worth DECIMAL(10,2) AS (qty * price) STORED,
        touched TIMESTAMP NOT NULL DEFAULT '2020-01-01 00:00:00' ON UPDATE CURRENT_TIMESTAMP,
        FOREIGN KEY (shelf_id) REFERENCES shelf (id) ON DELETE SET NULL ON UPDATE CASCADE)
    SQL)), ['gtid-mode=ON', 'enforce-gtid-consistency=ON']);
$refill = implode(';', $forEachCase(fn () => <<<'SQL'
    DELETE FROM part; DELETE FROM shelf;
    INSERT INTO shelf VALUES (1, 'north', 'cold'), (2, 'south', 'warm');
    INSERT INTO part (id, sku, shelf_id, qty) VALUES (1, 'cafe', 1, 5), (2, '07', 1, 0), (7, 'bolt', 2, 7)
    SQL));
$reads = $expected = [];
foreach (array_values($cases) as $number => [, $changed, $spared]) {
    foreach (array_fill_keys($changed, 'miss') + array_fill_keys($spared, 'hit') as $read => $outcome) {
        $name = array_keys($cases)[$number] . ": $read";
        $reads[$name] = preg_replace('/\b(part|shelf)\b/', "\$1_$number", "SELECT $read");
        $expected[$name] = $outcome;
    }
}

$db = $following->schema->database();
$outside = $following->schema->sql(...);
$rounds = [
    'full' => [$outside, 'SET binlog_row_image = FULL'],
    "PHP's own" => [$db->execute(...), 'SET binlog_row_image = NOBLOB'],
    'minimal' => [$outside, 'SET binlog_row_image = MINIMAL'],
    'statement' => [$outside, 'SET binlog_format = STATEMENT'],
];
foreach ($rounds as $round => [$run, $setting]) {
    $run($setting);
    $outside($refill);
    $outcomes = $following->outcomes($reads, fn () => array_map($run, $forEachCase(fn ($case) => $case[0])));
    echo "$round: ", count($outcomes), " reads\n";
    foreach (array_diff_assoc($outcomes, $expected) as $name => $outcome) {
        echo "  $outcome: $name\n";
    }
}
?>
--EXPECT--
full: 28 reads
PHP's own: 28 reads
minimal: 28 reads
  miss: by a string: qty FROM part WHERE sku = 'bolt'
statement: 28 reads
