--TEST--
In each collation whose text pins, ASCII strings are equal only if they differ by case and trailing spaces
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

use Harness\Schema;

/** Among all strings of one or two printable characters: how many sets of equal ones differ by more. */
function countSurprises(mysqli $link, string $collation): int
{
    $charset = strstr($collation, '_', true);

    return $link->query("SELECT 1 FROM word GROUP BY CONVERT(spelling USING $charset) COLLATE $collation
        HAVING MIN(plain) <> MAX(plain)")->num_rows;
}

function exists(mysqli $link, string $collation): bool
{
    try {
        return (bool) $link->query('SELECT _' . strstr($collation, '_', true) . "'' COLLATE $collation");
    } catch (mysqli_sql_exception) {
        return false;
    }
}

$schema = Schema::create();
$link = $schema->mysqli();
$link->query('CREATE TEMPORARY TABLE word (spelling VARCHAR(2) CHARACTER SET ascii, plain VARBINARY(2))');
$characters = array_map(chr(...), range(0x20, 0x7e));
foreach (['', ...$characters] as $first) {
    $rows = [];
    foreach ($characters as $last) {
        $rows[] = sprintf("(x'%s', x'%s')", bin2hex("$first$last"), bin2hex(strtolower(rtrim("$first$last"))));
    }
    $link->query('INSERT INTO word VALUES ' . implode(',', $rows));
}

$source = file_get_contents(__DIR__ . '/../../../ext/lib/analysis/values.c');
preg_match_all('/"(\w+_(?:ci|cs|bin))"/', $source, $listed);
$present = array_filter($listed[1], fn (string $collation) => exists($link, $collation));
foreach ($present as $collation) {
    echo countSurprises($link, $collation) === 0 ? '' : "$collation has surprises\n";
}
printf("%d collations checked\n", count($present));
var_dump(count($present) >= 20, countSurprises($link, 'utf8mb4_roman_ci') > 0);
?>
--EXPECTF--
%d collations checked
bool(true)
bool(true)
