--TEST--
Row, mixed, statement and compressed events tick exactly the tables that changed
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{Following, Time, Watch};

Time::control();
$following = new Following(<<<'SQL'
    CREATE TABLE parent (id INT PRIMARY KEY);
    CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE);
    CREATE TABLE item (n INT);
    CREATE TABLE audit (n INT) ENGINE = MyISAM;
    CREATE TABLE merged (n INT) ENGINE = MERGE UNION = (audit) INSERT_METHOD = LAST;
    CREATE TABLE document (body JSON);
    CREATE TABLE odd (text TEXT);
    CREATE TABLE loaded (n INT);
    CREATE TABLE viewed (n INT);
    CREATE TABLE emptied (n INT);
    CREATE TABLE only_read (n INT);
    CREATE TABLE bystander (n INT);
    CREATE VIEW pane AS SELECT n FROM viewed;
    CREATE TRIGGER audited AFTER INSERT ON item FOR EACH ROW INSERT INTO audit VALUES (NEW.n);
    INSERT INTO parent VALUES (1), (2), (3), (4), (5);
    INSERT INTO child SELECT id FROM parent;
    INSERT INTO document VALUES (JSON_OBJECT('n', 0, 'padding', REPEAT('x', 500)));
    INSERT INTO only_read VALUES (1)
    SQL, ['secure-file-priv=', 'log-bin-compress-min-len=10', 'binlog-row-value-options=PARTIAL_JSON']);
$database = $following->database;
$tables = ['parent', 'child', 'item', 'audit', 'document', 'odd', 'loaded', 'viewed', 'emptied'];
$watch = new Watch($following->servers, $following->schema, [...$tables, 'only_read', 'bystander']);
file_put_contents("$database->folder/rows.txt", "1\n2\n");

$compress = $database->isMariaDb() ? 'SET GLOBAL log_bin_compress = 1' : 'SET binlog_transaction_compression = 1';
$rounds = [
    'row' => 'SET binlog_format = ROW',
    'mixed, no checksums' => 'SET binlog_format = MIXED; SET GLOBAL binlog_checksum = NONE',
    'statement' => 'SET binlog_format = STATEMENT; SET GLOBAL binlog_checksum = CRC32',
    'compressed statement' => $compress,
    'compressed row' => 'SET binlog_format = ROW',
];
$id = 0;
foreach ($rounds as $name => $setting) {
    $id++;
    $database->sql($setting);
    echo "$name: ", $following->invalidatedBy($watch, <<<SQL
        BEGIN;
        DELETE FROM parent WHERE id = $id;
        SAVEPOINT half;
        UPDATE document SET body = JSON_SET(body, '$.n', $id);
        COMMIT;
        INSERT INTO item SELECT n FROM only_read;
        FLUSH BINARY LOGS;
        SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES';
        INSERT INTO "odd" VALUES (CONCAT('c:\\', UUID(), '\\'));
        SET sql_mode = DEFAULT;
        LOAD DATA INFILE '$database->folder/rows.txt' INTO TABLE loaded;
        INSERT INTO pane VALUES ($id);
        TRUNCATE emptied
        SQL), "\n";
}
echo substr_count($following->follower->process->output(), "\n"), " line logged\n";
echo 'rows logged under a MERGE table: ', $following->invalidatedBy($watch, 'INSERT INTO merged VALUES (1)'), "\n";
?>
--EXPECT--
row: parent child item audit document odd loaded viewed emptied
mixed, no checksums: parent child item audit document odd loaded viewed emptied
statement: parent child item audit document odd loaded viewed emptied
compressed statement: parent child item audit document odd loaded viewed emptied
compressed row: parent child item audit document odd loaded viewed emptied
1 line logged
rows logged under a MERGE table: everything
