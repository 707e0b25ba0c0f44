--TEST--
Errors, warnings, counts and transaction state are those of no cache
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';

use Harness\PhpProcess;

use function Tests\show;

$schema = items();
$steps = [
    'unknown table' => '$link->query("SELECT * FROM nowhere")',
    'syntax' => '$link->query("SELEC 1")',
    'empty' => '$link->query(" ")',
    'bad prepare' => '$link->prepare("SELECT nothing FROM item")',
    'error among rows' => '$link->query("SELECT (SELECT qty FROM item WHERE shelf_id = 3 - s.id) FROM shelf s")',
    'warning' => '[$link->query("SELECT label + 0 FROM shelf")->fetch_all(), $link->get_warnings()->errno]',
    'out of sync' => '[$open = $link->query("SELECT id FROM item", MYSQLI_USE_RESULT), $link->query("DO 1")][1]',
    'rest of that result' => '$open->fetch_all()',
    'no error after a hit' => '$link->query("SELECT id FROM item")->num_rows',
    'found rows' => '[$link->query("SELECT SQL_CALC_FOUND_ROWS id FROM item LIMIT 1")->num_rows,'
        . '($total = $link->query("SELECT FOUND_ROWS()"))->fetch_all(), $total->fetch_fields()]',
    'its warnings' => '$link->query("SHOW WARNINGS")->fetch_all()',
    'warnings of a count' => '[$link->query("SELECT SQL_CALC_FOUND_ROWS id FROM item LIMIT 2")->num_rows,'
        . '$link->warning_count, $link->query("SHOW WARNINGS")->fetch_all()]',
    'found rows, in a sum' => '[$link->query("SET max_join_size = 9"), $link->query("SELECT id FROM item")->num_rows,'
        . '$link->query("SELECT FOUND_ROWS() + 1")->fetch_row(), $link->query("SET max_join_size = DEFAULT")]',
    'found rows, prepared' => '[$link->execute_query("SELECT id FROM item WHERE id > ?", [1])->num_rows,'
        . '$link->execute_query("SELECT FOUND_ROWS()")->fetch_assoc()]',
    'found rows, polled' => '[$link->query("SELECT id FROM item")->num_rows,'
        . '$link->query("SELECT FOUND_ROWS()", MYSQLI_ASYNC), mysqli_poll(...[[$link], [], [], 60]),'
        . '$link->reap_async_query()->fetch_assoc()]',
    'escaping' => '[$link->query("SET sql_mode = NO_BACKSLASH_ESCAPES"), $link->query("SELECT id FROM item")->num_rows,'
        . '$link->real_escape_string("\'"), $link->query("SET sql_mode = DEFAULT")]',
    'transaction' => '[$pdo->beginTransaction(), $pdo->query("SELECT id FROM item")->fetchAll(), $pdo->inTransaction(),'
        . '$pdo->commit(), $pdo->query("SELECT id FROM item")->fetchAll(), $pdo->inTransaction()]',
    'other commands' => '[$link->select_db("nowhere"), $link->errno, $link->select_db("test"), $link->stat() !== ""]',
];
$connect = '
    mysqli_report(MYSQLI_REPORT_OFF);
    $link = new mysqli("127.0.0.1", $login[1], $login[2], "test", $port);
    $pdo = new PDO(...$login, options: [PDO::ATTR_EMULATE_PREPARES => false])';
$observe = function (PhpProcess $php) use ($schema, &$steps, $connect) {
    $php->run($connect, ['login' => $schema->login(), 'port' => $schema->server->port]);
    $state = '$link->errno, $link->sqlstate, $link->error_list, $link->affected_rows, $link->warning_count';

    return array_map(fn ($step) => $php->run("return json_encode([$step, $state])"), $steps);
};

$direct = $observe(PhpProcess::withoutExtension());
$cached = PhpProcess::start();
// The clock that the first round ticks lives for six seconds. When it runs out, one more round misses.
foreach (['first', 'cold', 'warm', 'again'] as $round) {
    $different = array_diff_assoc($observe($cached), $direct);
    show($round, $different, array_intersect_key($direct, $different));
    // A statement that is not understood invalidates everything, and sets its connection apart.
    unset($steps['syntax']);
}
show('had hits', $cached->run('return SelectCache\stats()["hits"] >= 12'));

// The cache's own statements, on the first write and read of a schema, leave no trace.
Harness\Schema::create(ITEMS, 'fresh');
$bytesBefore = mysqli_get_client_stats()['bytes_sent'];
$link = $schema->mysqli();
$link->query('INSERT INTO fresh.item (qty) VALUES (1), (2)');
show('insert', $link->insert_id, $link->affected_rows, $link->info);
show('last id', value($link, 'SELECT qty FROM fresh.item WHERE id = 4'), value($link, 'SELECT LAST_INSERT_ID()'));
show('queries counted', $link->get_connection_stats()['com_query']);
$bytes = mysqli_get_client_stats()['bytes_sent'] - $bytesBefore;
show('bytes counted alike', $bytes === (int) $link->get_connection_stats()['bytes_sent']);
?>
--EXPECT--
first: [] []
cold: [] []
warm: [] []
again: [] []
had hits: true
insert: 4 2 "Records: 2  Duplicates: 0  Warnings: 0"
last id: "1" "4"
queries counted: "3"
bytes counted alike: true
