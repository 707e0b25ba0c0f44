--TEST--
Pages that read a counter under a lock and write it back lose no update
--SKIPIF--
<?php
require __DIR__ . '/../../../harness/autoload.php';
echo Harness\Programs::fpm() ? '' : 'skip this PHP has no PHP-FPM';
?>
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{PhpProcess, Scratch, WebServer};
use Tests\Fixture;

use function Tests\show;

$schema = Fixture::schema();
$folder = Scratch::folder();
// On a loaded machine, the default 50 ms would often be over before the lock is free.
$web = WebServer::start(ini: ['selectcache.clock_reuse_ms' => 10000, 'session.save_path' => $folder], workers: 4);
$web->script('count.php', <<<'PHP'
    $db = new SelectCache\Database(...$_POST['login']);
    $db->query('SELECT label FROM shelf WHERE id = 1');
    $cache = new SelectCache\Cache();
    if ($_POST['lock'] === 'flock') {
        flock($file = fopen("$_POST[folder]/lock", 'c'), LOCK_EX);
    } elseif ($_POST['lock'] === 'session') {
        session_id('shared');
        session_start();
    } elseif ($_POST['lock'] === 'GET_LOCK') {
        $db->query("SELECT GET_LOCK('count', 60)");
    } else {
        while (!$cache->add('lock', 1)) {
            continue;
        }
    }
    $qty = $db->query('SELECT qty FROM item WHERE id = 2')[0]['qty'];
    $db->execute('UPDATE item SET qty = ? WHERE id = 2', [$qty + 1]);
    $cache->delete('lock');
    PHP);

$browsers = array_map(PhpProcess::withoutExtension(...), range(1, 4));
foreach (['flock', 'session', 'GET_LOCK', 'Cache::add'] as $lock) {
    $schema->database()->execute('UPDATE item SET qty = 0 WHERE id = 2');
    foreach ($browsers as $browser) {
        $browser->begin('for ($i = 0; $i < 25; $i++) { echo Harness\Response::fetch($url, $form)->body; }', [
            'url' => "$web->url/count.php",
            'form' => ['login' => $schema->login(), 'lock' => $lock, 'folder' => $folder],
        ]);
    }
    array_map(fn ($browser) => $browser->finish(), $browsers);
    show($lock, (int) $schema->sql('SELECT qty FROM item WHERE id = 2')[0]['qty']);
}
?>
--EXPECT--
flock: 100
session: 100
GET_LOCK: 100
Cache::add: 100
