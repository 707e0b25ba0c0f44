--TEST--
A write to a table that is gone when the follower reads of it invalidates what it changed, and not everything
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
$family = fn (string $name, string $home = 'test') => <<<SQL
    CREATE TABLE $home.{$name}_parent (id INT PRIMARY KEY);
    CREATE TABLE $home.{$name}_child (id INT PRIMARY KEY,
        CONSTRAINT {$name}_link FOREIGN KEY (id) REFERENCES {$name}_parent (id) ON DELETE CASCADE);
    CREATE TABLE $name (id INT, FOREIGN KEY (id) REFERENCES $home.{$name}_child (id) ON DELETE CASCADE);
    INSERT INTO $home.{$name}_parent VALUES (1); INSERT INTO $home.{$name}_child VALUES (1);
    INSERT INTO $name VALUES (1);
    SQL;
$following = new Following(<<<SQL
    CREATE TABLE bystander (n INT); INSERT INTO bystander VALUES (1);
    CREATE TABLE altered (id INT PRIMARY KEY); INSERT INTO altered VALUES (1);
    CREATE TABLE under (n INT) ENGINE = MyISAM; CREATE TABLE audit (n INT);
    CREATE TABLE audited (n INT);
    CREATE TRIGGER audited AFTER INSERT ON audited FOR EACH ROW INSERT INTO audit VALUES (1);
    CREATE DATABASE leaving;
    SQL);
$sql = $following->schema->sql(...);
$sql(implode(array_map($family, ['renamed', 'orphan', 'unlinked'])) . $family('abroad', 'leaving'));

$scratch = <<<'SQL'
    DROP TABLE IF EXISTS scratch; CREATE TABLE scratch (id INT PRIMARY KEY, n INT);
    INSERT INTO scratch SELECT n, n FROM bystander; UPDATE scratch SET id = 2; DELETE FROM scratch;
    TRUNCATE scratch; DROP TABLE scratch;
    CREATE TABLE scratch ENGINE = MyISAM AS SELECT n FROM bystander; UPDATE scratch SET n = 2; DROP TABLE scratch
    SQL;
$merge = 'TABLE merged (n INT) ENGINE = MERGE UNION = (under) INSERT_METHOD = LAST; INSERT INTO merged VALUES (1)';
$unchecked = fn (string $drop) => "SET foreign_key_checks = 0; $drop; SET foreign_key_checks = 1";

// Statements, and the tables whose rows they change.
$cases = [
    'scratch tables' => [$scratch, []],
    'an online schema change' => [<<<'SQL'
        CREATE TABLE copy LIKE altered; ALTER TABLE copy ADD n INT;
        CREATE TRIGGER copying AFTER UPDATE ON altered FOR EACH ROW UPDATE copy SET id = NEW.id WHERE id = OLD.id;
        INSERT INTO copy (id) SELECT id FROM altered; UPDATE altered SET id = 2;
        RENAME TABLE altered TO old, copy TO altered; DROP TABLE old
        SQL, ['altered']],
    'a schema' => [<<<'SQL'
        CREATE DATABASE brief; CREATE TABLE brief.item (id INT PRIMARY KEY);
        INSERT INTO brief.item VALUES (1); DELETE FROM brief.item; DROP DATABASE brief
        SQL, []],
    'cascades' => [
        'DELETE FROM renamed_parent; RENAME TABLE renamed_parent TO elsewhere;
        DELETE FROM unlinked_parent; ALTER TABLE unlinked_child DROP FOREIGN KEY unlinked_link;
        DROP TABLE unlinked_parent; DELETE FROM orphan_parent;' . $unchecked('DROP TABLE orphan_child'),
        ['renamed', 'unlinked', 'orphan'],
    ],
    'a cascade out of a schema' => [
        'DELETE FROM leaving.abroad_parent;' . $unchecked('DROP DATABASE leaving'),
        ['abroad'],
    ],
    'a MERGE table' => ["CREATE $merge; DROP TABLE merged", ['under']],
    'scratch tables, by statements' => ["SET binlog_format = STATEMENT; $scratch", []],
    'temporary tables' => [
        "CREATE TEMPORARY TABLE brief (n INT); INSERT INTO brief VALUES (1); CREATE TEMPORARY $merge",
        ['under'],
    ],
    'a trigger' => [
        'CREATE TABLE IF NOT EXISTS audited (n INT); INSERT INTO audited VALUES (1); DROP TABLE audited',
        ['audit'],
    ],
    "a scratch table's trigger" => [<<<'SQL'
        CREATE TABLE scratch (n INT);
        CREATE TRIGGER audited AFTER INSERT ON scratch FOR EACH ROW INSERT INTO audit VALUES (2);
        INSERT INTO scratch VALUES (1); DROP TABLE scratch
        SQL, ['audit']],
];
foreach ($cases as $name => [$statements, $changed]) {
    $tables = [...$changed, 'bystander'];
    $reads = array_combine($tables, array_map(fn ($table) => "SELECT * FROM $table", $tables));
    $outcomes = $following->outcomes($reads, function () use ($following, $sql, $statements): void {
        $following->follower->pause();
        $sql($statements);
        $following->follower->resume();
    });
    echo "$name: ", http_build_query($outcomes, '', ' '), "\n";
}
?>
--EXPECT--
scratch tables: bystander=hit
an online schema change: altered=miss bystander=hit
a schema: bystander=hit
cascades: renamed=miss unlinked=miss orphan=miss bystander=hit
a cascade out of a schema: abroad=miss bystander=miss
a MERGE table: under=miss bystander=hit
scratch tables, by statements: bystander=hit
temporary tables: under=miss bystander=hit
a trigger: audit=miss bystander=miss
a scratch table's trigger: audit=miss bystander=miss
