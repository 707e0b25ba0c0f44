--TEST--
The statement log and the Server-Timing header explain a page without showing its values
--SKIPIF--
<?php
require __DIR__ . '/../../../harness/autoload.php';
echo extension_loaded('pdo_mysql') && Harness\Programs::fpm() ? '' : 'skip needs PDO on mysqlnd, and PHP-FPM';
?>
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{Scratch, WebServer};
use Tests\Fixture;

$login = var_export(Fixture::schema()->login(), true);
$log = Scratch::file('statements.log', '');
chmod($log, 0666);
$settings = ['selectcache.mysqlnd' => 'all', 'selectcache.log' => $log, 'selectcache.server_timing' => 1];
$web = WebServer::start(ini: $settings);
$web->script('page.php', "\$pdo = new PDO(...$login);" . <<<'PHP'
    $read = $pdo->prepare("SELECT id /* hunter1 */ FROM shelf\n WHERE label IN (?, \"hunter2\")");
    $read->execute(['hunter3']);
    $read->execute(['hunter3']);
    $pdo->exec('UPDATE item SET qty = 4711');
    echo 'done';
    PHP);
echo $web->get('/page.php')->header('Server-Timing'), "\n";
echo str_replace("\t", '|', implode(preg_grep('/\town\t/', file($log), PREG_GREP_INVERT)));
var_dump(preg_match('/hunter|= ?4711/', file_get_contents($log)));
?>
--EXPECTF--
selectcache;dur=%f;desc="hits=1 misses=1 bypasses=1"
%d-%d-%dT%d:%d:%dZ|%d|miss|%d|not in the cache|SELECT id FROM shelf WHERE label IN %s
%s|%d|hit|%d|from the host tier|SELECT id FROM shelf WHERE label IN %s
%s|%d|bypass|%d|a write|UPDATE item SET qty%s?
int(0)
