--TEST--
The harness starts the last release's extension and cache server
--SKIPIF--
<?php

require __DIR__ . '/../../harness/autoload.php';

Harness\Release::skipUnlessBuilt();
Harness\Programs::fpm() ?? exit('skip this PHP has no PHP-FPM');
?>
--FILE--
<?php

require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, PhpProcess, Release, WebServer};

[$server] = CacheServer::cluster(1, program: Release::cacheServer());
var_dump(readlink("/proc/{$server->process->pid}/exe") === realpath(Release::cacheServer()));

$php = PhpProcess::start(extension: Release::extension());
$php->run('(new SelectCache\Cache())->set("word", "shared")');
$web = WebServer::start(extension: Release::extension());
$web->script('index.php', 'echo (new SelectCache\Cache())->get("word");');
var_dump($web->get('/')->body, (new SelectCache\Cache())->get('word'));

foreach ([$php->process->pid, ...$web->fpm->workerPids()] as $pid) {
    var_dump(str_contains(file_get_contents("/proc/$pid/maps"), realpath(Release::extension())));
}
?>
--EXPECT--
bool(true)
string(6) "shared"
string(6) "shared"
bool(true)
bool(true)
