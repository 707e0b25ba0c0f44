--TEST--
recheck() runs only the reads that are in doubt, and sends the stored page only if all have the same rows
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Harness\{Schema, Time};
use Tests\Pages\{Site, Visit};

Time::control();
$site = Site::start(workers: 4);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE item (id INT PRIMARY KEY, qty INT);
    CREATE TABLE hold (id INT PRIMARY KEY, qty INT, ends DATETIME);
    CREATE TABLE shop (name TEXT);
    INSERT INTO item VALUES (1, 1), (2, 1);
    INSERT INTO shop VALUES ('Oak');
    CREATE DATABASE other;
    CREATE TABLE other.visit (id INT);
    SQL);
$login = var_export($schema->login(), true);
$db = $schema->database();
$write = function (string ...$statements) use ($db) {
    array_map($db->execute(...), $statements);
    Time::passRepeats();
};
$harmless = fn () => $write('UPDATE item SET qty = qty + 1');
$page = function (string $connect, string $recheck = '$page?->recheck($run);', string $more = '') use ($site) {
    $site->web->script($name = uniqid() . '.php', <<<PHP
        \$page = SelectCache\\cachePage(ttl: 600);
        $connect; \$run = \$link->query(...); $recheck
        header('X-Mark: ' . bin2hex(random_bytes(8)));
        foreach ([
            'SELECT name FROM shop',
            'SELECT COUNT(*) FROM item WHERE qty > 0',
            'SELECT COALESCE(SUM(qty), 0) FROM hold WHERE ends > NOW()',
        ] as \$sql) {
            foreach (\$run(\$sql) as \$row) { echo current(\$row), ' '; }
        }
        $more
        PHP);
    $site->get("/$name");

    return "/$name";
};
$visit = function (string $label, string $path) use ($site, $schema) {
    $get = function () use ($site, $path, &$response) {
        $response = $site->get($path);
    };
    $reads = preg_grep('/FROM (item|hold|shop|visit)\b/', $schema->server->commandsDuring($get));
    $tables = implode(', ', preg_replace('/.*FROM (\w+).*/', '$1', $reads));
    echo "$label: ", Site::isHit($response) ? 'hit' : 'rendered', " $response->body(ran: $tables)\n";
};

$pdo = "\$link = new PDO(...$login)";
$mysqli = "\$link = new mysqli('127.0.0.1:{$schema->server->port}', '$schema->user', '$schema->password', 'test')";
$doors = ['PDO' => $pdo, 'mysqli' => $mysqli, 'Database' => "\$link = new SelectCache\Database(...$login)"];
foreach ($doors as $door => $code) {
    $path = $page($code);
    $harmless();
    $visit("$door, the same rows", $path);
    $visit("$door, again", $path);
}

$path = $page($pdo);
$write("INSERT INTO hold VALUES (1, 3, '2100-01-01')", 'DELETE FROM hold', 'UPDATE item SET qty = 9');
$visit('two reads, one with NOW()', $path);
$write("INSERT INTO hold VALUES (1, 3, '2100-01-01')", 'UPDATE item SET qty = 8');
$visit('one of them has changed', $path);
$write('UPDATE item SET qty = 0 WHERE id = 1');
$visit('the other has', $path);
Time::advance(310);
$visit('all have expired', $path);
Time::advance(300);
$visit('the page has', $path);
SelectCache\invalidate('test.item');
$visit('invalidate()', $path);

$harmless();
$site->get($path);
$harmless();
$visits = array_map(fn () => new Visit($site->web, $path), range(1, 8));
$hits = array_filter($visits, fn (Visit $visit) => Site::isHit(Site::checked($visit->response())));
echo 'hits in a crowd of 8: ', count($hits), "\n";

$cases = [
    'a header came first' => 'header("X-A: 1"); $page->recheck($run);',
    'output came first' => 'ob_start(); echo "a "; $page->recheck($run);',
    'the function does nothing' => '$page->recheck(strlen(...));',
    'it throws' => 'try { $page->recheck(fn () => throw new Exception()); } catch (Exception) {}',
    'in a transaction' => '$link->beginTransaction(); $page->recheck($run); $link->commit();',
    'inside uncached()' => 'SelectCache\uncached(fn () => $page->recheck($run));',
    'in an output handler' => 'ob_start(fn () => (string) $page->recheck($run)); ob_end_flush();',
    'a statement is to be ignored' => 'register_shutdown_function(fn () => SelectCache\memoize(uniqid(), fn () =>
        $run("SELECT 1")->fetch())); $page->recheck(fn ($sql) => [$run($sql), $page->ignoreNextStatement()]);',
    'a write overtakes it' => '$page->recheck(fn ($sql) => [$run($sql), $page->ignoreNextStatement(),
        $link->exec("UPDATE item SET qty = 0 WHERE id = 1")]);',
];
foreach ($cases as $label => $recheck) {
    $path = $page($pdo, $recheck);
    $harmless();
    $visit($label, $path);
}
$prepared = '$link->setAttribute(PDO::ATTR_EMULATE_PREPARES, false);
    $link->prepare("SELECT COUNT(*) FROM item WHERE qty > ?")->execute([0]);';
$path = $page($pdo, '$page->recheck(fn () => print "called ");', $prepared);
$write('UPDATE item SET qty = qty + 1 WHERE id = 2');
$visit('a read with parameters', $path);

$dsn = str_replace('dbname=test', 'dbname=other', $schema->dsn);
$other = "\$other = new PDO('$dsn', '$schema->user', '$schema->password');";
$count = 'echo $other->query("SELECT COUNT(*) FROM visit")->fetchColumn(), " ";';
foreach (['later' => [$pdo, $other . $count], 'already' => [$other . $pdo, $count]] as $when => [$first, $last]) {
    $path = $page($first, more: $last);
    $write('INSERT INTO other.visit VALUES (1)');
    $visit("a read of another connection, opened $when", $path);
}

$path = $page($pdo, more: '$run("SELECT SUM(qty) FROM item WHERE qty < " . hrtime(true));');
foreach (range(1, 4) as $round) {
    $write('UPDATE item SET qty = qty + 1 WHERE id = 2');
    $visit("a read whose text changes, $round", $path);
}
?>
--EXPECT--
PDO, the same rows: hit Oak 2 0 (ran: item)
PDO, again: hit Oak 2 0 (ran: )
mysqli, the same rows: hit Oak 2 0 (ran: item)
mysqli, again: hit Oak 2 0 (ran: )
Database, the same rows: hit Oak 2 0 (ran: item)
Database, again: hit Oak 2 0 (ran: )
two reads, one with NOW(): hit Oak 2 0 (ran: item, hold)
one of them has changed: rendered Oak 2 3 (ran: item, hold, hold)
the other has: rendered Oak 1 3 (ran: item, hold)
all have expired: hit Oak 1 3 (ran: item, shop, hold)
the page has: rendered Oak 1 3 (ran: shop, item, hold)
invalidate(): rendered Oak 1 3 (ran: item, hold)
hits in a crowd of 8: 8
a header came first: rendered Oak 2 3 (ran: item, hold)
output came first: rendered a Oak 2 3 (ran: item, hold)
the function does nothing: rendered Oak 2 3 (ran: item, hold)
it throws: rendered Oak 2 3 (ran: item, hold)
in a transaction: rendered Oak 2 3 (ran: item, hold)
inside uncached(): rendered Oak 2 3 (ran: item, hold)
in an output handler: rendered Oak 2 3 (ran: item, hold)
a statement is to be ignored: rendered Oak 2 3 (ran: item, hold)
a write overtakes it: rendered Oak 1 3 (ran: item, item, hold)
a read with parameters: rendered Oak 1 3 (ran: item, hold, item, item)
a read of another connection, opened later: rendered Oak 1 3 1 (ran: hold, visit)
a read of another connection, opened already: rendered Oak 1 3 2 (ran: hold, visit)
a read whose text changes, 1: rendered Oak 1 3 (ran: item, item, hold, item)
a read whose text changes, 2: rendered Oak 1 3 (ran: item, hold, item)
a read whose text changes, 3: rendered Oak 1 3 (ran: item, item, hold, item)
a read whose text changes, 4: rendered Oak 1 3 (ran: item, hold, item)
