--TEST--
Among random comments, quotes and high bytes, the cache finds exactly the tables that the server reads
--FILE--
<?php

require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, Schema};
use SelectCache\{DatabaseException, Outcome};

// The row counts are primes, so the size of a cross join tells which tables the server saw in it.
const ROWS = ['test.a' => 2, 'test.b' => 3, 'test.c' => 5];
const COMMENTS = [
    ['/*', '*/'], ['/*+', '*/'], ['/*!', '*/'], ['/*!40101', '*/'], ['/*!50700', '*/'], ['/*!80000 ', '*/'],
    ['/*!99999', '*/'], ['/*!100000 ', '*/'], ['/*!080000 ', '*/'], ['/*M!', '*/'], ['/*M!80000', '*/'],
    ['/*M!999999', '*/'], ['#', "\n"], ['-- ', "\n"], ["--\x7f", "\n"], ['--', "\n"], ["--\xa0", "\n"],
];
const QUOTES = [["'", "'"], ['"', '"'], ['`', '`'], ['[', ']'], ['$a$', '$a$'], ['', '']];
const NOISE = ['\\', '\\', "\xbf", "\x95", "\xb3", "\xa0", 'é', "\r", "\n", ' ', '/*', '*/', '/**/', '#', '-- ', '1'];

$random = new Random\Randomizer(new Random\Engine\Xoshiro256StarStar(1));
$pick = fn (array $choices) => $choices[$random->getInt(0, count($choices) - 1)];
$noise = fn (string $closing) => implode(array_map(
    fn () => $pick([$pick(NOISE), $pick(NOISE), $closing, $pick(QUOTES)[0], '', '', '', '']),
    [1, 2],
));
$piece = function (string $table) use ($pick, $noise, $random): string {
    if ($random->getInt(0, 1) === 0) {
        [$opening, $closing] = $pick(COMMENTS);

        return " $opening{$noise($closing)}, $table {$noise($closing)}$closing";
    }
    [$opening, $closing] = $pick(QUOTES);
    $use = $pick([', (SELECT 1 AS', ', (SELECT']);

    return "$use $opening{$noise($closing)}x{$noise($closing)}$closing) {$table}1, $table"
        . $pick(['', " -- $closing) {$table}2\n"]);
};

CacheServer::cluster(1);
$schema = Schema::create('CREATE TABLE a (n INT); CREATE TABLE b LIKE a; CREATE TABLE c LIKE a;
    INSERT a VALUES (1), (2); INSERT b VALUES (1), (2), (3); INSERT c VALUES (1), (2), (3), (4), (5)');
$modes = ['', 'ANSI_QUOTES', 'NO_BACKSLASH_ESCAPES', ...$schema->server->isMariaDb() ? ['MSSQL'] : []];
$rounds = getenv('SELECTCACHE_SLOW_TESTS') ? 1000 : 60;

$compared = 0;
foreach (['utf8mb4', 'latin1', 'gbk', 'sjis', 'big5'] as $charset) {
    foreach ($modes as $mode) {
        $db = $schema->database();
        $db->execute("SET NAMES $charset, sql_mode = '$mode'");
        for ($round = 0; $round < $rounds; $round++) {
            $sql = "SELECT COUNT(*) AS n FROM a AS a$round" . $piece('b') . $pick(['', $piece('c')]);
            try {
                [['n' => $count]] = $db->query($sql);
            } catch (DatabaseException) {
                continue;
            }
            if (SelectCache\lastQuery()->outcome === Outcome::Bypass) {
                continue;
            }
            $compared++;
            $read = array_keys(array_filter(ROWS, fn ($rows) => $count % $rows === 0));
            if (SelectCache\lastQuery()->tables !== $read) {
                echo "$charset, $mode: ", addcslashes($sql, "\0..\37\177..\377"), " reads ", implode(' ', $read), "\n";
            }
        }
    }
}
var_dump($compared > $rounds);
?>
--EXPECT--
bool(true)
