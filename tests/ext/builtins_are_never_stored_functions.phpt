--TEST--
A call that this server would give to a stored function is never taken for a built-in
--FILE--
<?php

require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, Schema};

const NO_SUCH_FUNCTION = [1305, 1630];

/** @return list<string> */
function listedWords(): array
{
    $source = file_get_contents(__DIR__ . '/../../ext/lib/sql/words.c');
    preg_match_all('/"([a-z0-9_ ]+)"/', $source, $lists);

    return str_word_count(implode(' ', $lists[1]), 1, '0123456789_');
}

function looksForStoredFunction(mysqli $link, string $call): bool
{
    return $link->prepare("SELECT 1 + $call") === false && in_array($link->errno, NO_SUCH_FUNCTION, true);
}

CacheServer::cluster(1);
$schema = Schema::create();
$db = $schema->database();
mysqli_report(MYSQLI_REPORT_OFF);
$link = $schema->mysqli();

$stored = 0;
foreach (listedWords() as $word) {
    foreach (["$word()", "$word(1)", "$word(1, 1)", "$word(1, 1, 1)", "$word (1)"] as $call) {
        if (looksForStoredFunction($link, $call)) {
            $stored++;
            try {
                $db->query("SELECT 1 + $call");
            } catch (SelectCache\DatabaseException) {
            }
            $reason = SelectCache\lastQuery()->reason;
            echo str_contains($reason, $word) ? '' : "$call: $reason\n";
        }
    }
}
var_dump($stored > 100);
?>
--EXPECT--
bool(true)
