--TEST--
Connections like an earlier one need no probe, and the cache's own statements show in the log
--EXTENSIONS--
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{PhpProcess, Scratch};
use Tests\Fixture;

use function Tests\show;

$schema = Fixture::schema();
$log = Scratch::file('statements', '');
$isProbe = fn (string $text) => str_contains($text, '@@sql_auto_is_null');

// A request as Laravel makes it, with one read that misses.
$request = <<<'PHP'
    $db = $by === 'Database'
        ? new SelectCache\Database(...$login, options: ['persistent' => $persistent])
        : new PDO(...$login, options: [PDO::ATTR_PERSISTENT => $persistent]);
    if ($db instanceof PDO) {
        array_map($db->exec(...), ['USE test', 'SET NAMES utf8mb4', "SET time_zone = '+00:00'"]);
    }
    $db->query('SELECT qty FROM item WHERE id = 1');
    $db->query('SELECT qty FROM item WHERE id = ' . random_int(10, 1 << 40));
    PHP;
foreach (['PDO', 'Database'] as $by) {
    $workers = [PhpProcess::start(['selectcache.log' => $log]), PhpProcess::start(['selectcache.log' => $log])];
    $sent = $schema->server->commandsDuring(function () use ($workers, $request, $schema, $by) {
        foreach (range(0, 19) as $number) {
            $variables = ['login' => $schema->login(), 'by' => $by, 'persistent' => $number >= 10];
            $workers[$number % 2]->run($request, $variables);
        }
    });
    show("$by, probes in 20 requests of 2 workers", count(array_filter($sent, $isProbe)));
}
foreach (array_filter(file($log), $isProbe) as $line) {
    [, , $outcome, , $reason] = explode("\t", $line);
    show('logged', $outcome, $reason);
}
?>
--EXPECT--
PDO, probes in 20 requests of 2 workers: 1
Database, probes in 20 requests of 2 workers: 1
logged: "own" "the cache's own statement"
logged: "own" "the cache's own statement"
