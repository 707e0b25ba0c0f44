--TEST--
The harness's servers count what they are sent, restart in place, and end with a killed owner
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, DatabaseServer, PhpProcess, RemoteError, Schema, Scratch, Wait, WebServer};

$schema = Schema::create('CREATE TABLE t (id INT); INSERT INTO t VALUES (1);');
$pdo = $schema->pdo();
$read = fn () => $pdo->query('SELECT id FROM t')->fetchAll();
echo $schema->server->countDuring($read), ' ', $schema->server->countDuring(fn () => null), "\n";
echo json_encode($schema->server->commandsDuring($read)), "\n";

$primary = DatabaseServer::start(binlog: true, tls: true);
Schema::create('CREATE TABLE t (id INT); INSERT INTO t VALUES (2)', server: $primary);
$primary->stop();
$primary->restart();
$replica = $primary->startReplica();
$replica->catchUpWith($primary);
echo json_encode($replica->sql('SELECT id FROM test.t')), "\n";

[$cache] = CacheServer::cluster(1);
echo trim($cache->command("set a 0 0 1\r\nx")), ' ', $cache->stats()['curr_items'], "\n";
$cache->pause();
$cache->restart();
echo $cache->stats()['curr_items'], "\n";

$web = WebServer::start(ini: ['user_agent' => 'a "b" ${c}']);
$web->script('index.php', 'echo ini_get("user_agent"), $_POST["x"];');
echo $web->post('/any/path', ['x' => '!'])->body, "\n";

$owner = PhpProcess::start();
$owner->run('$server = Harness\CacheServer::start()');
try {
    $owner->run('throw new LogicException($text, 7)', ['text' => 'from afar']);
} catch (RemoteError $error) {
    echo "$error->class {$error->getMessage()} {$error->getCode()}\n";
}
$port = $owner->run('return $server->port');
var_dump(Scratch::isFree($port));
$owner->kill();
var_dump(Wait::until(fn () => Scratch::isFree($port)));
?>
--EXPECT--
1 0
["Query SELECT id FROM t"]
[{"id":2}]
STORED 1
0
a "b" ${c}!
LogicException from afar 7
bool(false)
bool(true)
