--TEST--
A script with cached reads off still invalidates what pages have cached
--SKIPIF--
<?php
require __DIR__ . '/../../../harness/autoload.php';
echo Harness\Programs::fpm() ? '' : 'skip this PHP has no PHP-FPM';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{PhpProcess, Programs, WebServer};
use Tests\Fixture;

use function Tests\show;

use const Tests\{READ, WRITE};

$fixtures = Fixture::all();
$web = WebServer::start();
$web->script('read.php', 'require ' . var_export(Programs::root() . '/harness/autoload.php', true) . ';' . <<<'PHP'
    $qty = Harness\Door::open($_POST['door'], $_POST['login'])->value($_POST['sql']);
    echo json_encode([$qty, SelectCache\lastQuery()->outcome]);
    PHP);
$script = PhpProcess::start(['selectcache.mysqlnd' => 'marked']);

Fixture::eachDoor(function (Fixture $test) use ($web, $script) {
    $form = ['door' => $test->name, 'login' => $test->schema->login(), 'sql' => READ];
    $page = fn () => $web->post('/read.php', $form)->json();
    show('warm', $page(), $page());
    $write = 'SelectCache\uncached(fn () => Harness\Door::open($door, $login)->execute($sql))';
    $script->run($write, ['sql' => WRITE] + $form);
    show('after the script', $page());
}, $fixtures);
?>
--EXPECT--
warm: [5,"miss"] [5,"hit"]
after the script: [6,"miss"]
