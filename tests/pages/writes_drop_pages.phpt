--TEST--
A write through any door drops the pages that showed its rows, and no others
--SKIPIF--
<?php

require __DIR__ . '/../ext/precision/skip_without_log.inc';
require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Harness\{Door, Schema, Time, Wait};
use Tests\Pages\Site;

Time::control();
$site = Site::start();
$schema = Schema::create('CREATE TABLE item (id INT PRIMARY KEY, qty INT); INSERT INTO item VALUES (1, 0), (2, 0)');
$login = var_export($schema->login(), true);
$autoload = var_export(__DIR__ . '/../../harness/autoload.php', true);
$open = fn (string $door) => "require $autoload; \$door = Harness\\Door::open('$door', $login);";
$page = fn (string $code, string $door = 'PDO emulated', string $before = '')
    => $site->page($open($door) . $code, $before, "explain: true, login: $login");
$warm = fn (string $path) => Wait::until(fn () => Site::isHit($site->get($path)), 'a hit', 10);
$read = 'echo $door->value("SELECT qty FROM item WHERE id = 1");';

$paths = array_map(fn (string $door) => $page($read, $door), Door::NAMES);
foreach (Door::NAMES as $door) {
    array_map($warm, $paths);
    $selects = $schema->server->countDuring(fn () => array_map($site->get(...), $paths));
    Door::open($door, $schema->login())->execute('UPDATE item SET qty = qty + 1 WHERE id = 1');
    $bodies = array_column(array_map($site->get(...), $paths), 'body');
    echo "$door: $selects SELECTs when warm, then ", implode(' ', $bodies), "\n";
    Time::passRepeats();
}

$db = $schema->database();
$warm($path = $paths[0]);
$db->execute('UPDATE item SET qty = 9 WHERE id = 1');
$site->show('its row', $path);
Time::passRepeats();
$warm($path);
SelectCache\invalidateAll();
$site->show('invalidateAll()', $path);
Time::passRepeats();

$db->execute('CREATE TABLE part (id INT) ENGINE MyISAM');
$db->execute('CREATE TABLE merged (id INT) ENGINE MERGE UNION (part) INSERT_METHOD LAST');
Time::passRepeats();
$warm($path = $site->page($open('PDO emulated') . $read, '', "login: $login"));
$db->execute('UPDATE item SET qty = 8 WHERE id = 1');
$site->show('its row, with no names', $path);
Time::passRepeats();
$warm($path);
$db->execute('INSERT INTO merged VALUES (1)');
$site->show('a write that may reach any table', $path);
Time::passRepeats();

$warm($path = $page("register_shutdown_function(function () use (\$door) { $read });"));
$db->execute('UPDATE item SET qty = 10 WHERE id = 1');
$site->show('read in a shutdown function', $path);
Time::passRepeats();

$warm($path = $page("echo SelectCache\\memoize('qty', fn () => \$door->value('SELECT qty FROM item WHERE id = 1'));"));
$warm("$path?again");
$db->execute('UPDATE item SET qty = 11 WHERE id = 1');
$site->show('read in a memo', "$path?again");
Time::passRepeats();

$warm($path = $page("(new Fiber(function () use (\$door) { $read }))->start();"));
$db->execute('UPDATE item SET qty = 12 WHERE id = 1');
$site->show('read in a fiber', $path);
Time::passRepeats();

$write = '$door->execute("UPDATE item SET qty = qty + 1 WHERE id = 2");';
$others = [
    'a write' => $page($write),
    'a write in a shutdown function' => $page("register_shutdown_function(function () use (\$door) { $write });"),
    'an ignored write' => $page("\$page->ignoreNextStatement(); $write"),
    'the write after an ignored one' => $page("\$page->ignoreNextStatement(); $write $write"),
    'RAND()' => $page('$door->value("SELECT RAND() FROM item");'),
    'a failed read' => $page('try { $door->value("SELECT nothing FROM item"); } catch (Exception) {}'),
    'a read before the call' => $site->page('', $open('PDO emulated') . '$door->value("SELECT qty FROM item");'),
];
foreach ($others as $label => $path) {
    $site->get($path);
    $site->show($label, $path);
}
?>
--EXPECT--
Database: 0 SELECTs when warm, then 1 1 1 1 1
PDO emulated: 0 SELECTs when warm, then 2 2 2 2 2
PDO native: 0 SELECTs when warm, then 3 3 3 3 3
mysqli query: 0 SELECTs when warm, then 4 4 4 4 4
mysqli prepared: 0 SELECTs when warm, then 5 5 5 5 5
its row: 200 [miss; a change to test.item invalidated it] 9
invalidateAll(): 200 [miss] 9
its row, with no names: 200 [miss; a change to ... invalidated it] 8
a write that may reach any table: 200 [miss; a change to everything invalidated it] 8
read in a shutdown function: 200 [miss; a change to test.item invalidated it] 10
read in a memo: 200 [miss; a change to test.item invalidated it] 11
read in a fiber: 200 [miss; a change to test.item invalidated it] 12
a write: 200 [miss; not stored: a statement may have written: a write]
a write in a shutdown function: 200 [miss; not stored: a statement may have written: a write]
an ignored write: 200 [hit]
the write after an ignored one: 200 [miss; not stored: a statement may have written: a write]
RAND(): 200 [miss; not stored: a statement was not cached: it calls a function whose result can change by itself]
a failed read: 200 [miss; not stored: a read inside it was not cached: not stored: the statement failed]
a read before the call: 200 [bypass; cachePage() was called after a query]
