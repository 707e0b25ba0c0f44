--TEST--
A request that dies while reading a large entry leaves its worker sound
--SKIPIF--
<?php
require __DIR__ . '/../../../harness/autoload.php';
echo Harness\Programs::fpm() === null ? 'skip this PHP has no PHP-FPM' : '';
?>
--INI--
selectcache.mysqlnd=all
selectcache.local_size=0
selectcache.shared_size=0
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, Door, WebServer};
use Tests\Fixture;

use function Tests\{expect, logToFile};

use const Tests\READ;

logToFile();
CacheServer::cluster(1);
$schema = Fixture::schema();
$large = 'SELECT REPEAT(label, 500000) FROM shelf WHERE id = 1';
(new SelectCache\Cache())->setMultiple(['large' => str_repeat('x', 2_500_000), 'small' => 'sound']);

$web = WebServer::start(ini: ['display_errors' => 1, 'html_errors' => 0]);
$web->script('index.php', 'require ' . var_export(__DIR__ . '/../../../harness/autoload.php', true) . ';' . <<<'PHP'
    $door = Harness\Door::open($_GET['door'], $_GET['login']);
    ini_set('memory_limit', $_GET['limit']);
    $value = isset($_GET['key']) ? (new SelectCache\Cache())->get($_GET['key']) : $door->value($_GET['sql']);
    echo json_encode([substr((string) $value, 0, 5), SelectCache\lastQuery()?->outcome, getmypid()]);
    PHP);
[$worker] = Harness\Wait::until($web->fpm->workerPids(...));

foreach (Door::names() as $name) {
    $get = fn (array $query) => $web->get(
        '/?' . http_build_query($query + ['door' => $name, 'login' => $schema->login(), 'limit' => '64M']),
    );
    $get(['sql' => READ]);
    $get(['sql' => $large]);
    expect(['north', 'hit', $worker], $get(['sql' => $large])->json(), "$name, with enough memory");
    foreach ([['sql' => $large], ['key' => 'large']] as $query) {
        expect(true, str_contains($get($query + ['limit' => '4M'])->body, 'Allowed memory size'), "$name dies");
        expect(['5', 'hit', $worker], $get(['sql' => READ])->json(), "$name, the next request");
        expect('sound', $get(['key' => 'small'])->json()[0], "$name, the next value");
    }
}
echo "done\n";
?>
--EXPECT--
done
