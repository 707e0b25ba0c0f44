--TEST--
phpinfo() says why clocks are not reused whenever each read makes a trip, and only then
--EXTENSIONS--
ffi
pdo_mysql
--SKIPIF--
<?php
require __DIR__ . '/../../../harness/autoload.php';
echo Harness\Programs::fpm() ? '' : 'skip this PHP has no PHP-FPM';
?>
--FILE--
<?php
require __DIR__ . '/contacts.inc';

use Harness\{PhpProcess, Programs, WebServer};
use Tests\Fixture;

$login = var_export(Fixture::schema()->login(), true);
$meddler = Programs::buildExtension(__DIR__ . '/meddler.c');
$scheduler = Programs::buildExtension(__DIR__ . '/../coroutines/scheduler.c');
$environment = ['MEDDLE_HOW' => 'wraps', 'MEDDLE_WHEN' => 'in the script', 'MEDDLE_WITH' => 'usleep'];
$start = 'require "' . __DIR__ . "/contacts.inc\"; \$db = new SelectCache\\Database(...$login);" . <<<'PHP'
    $read = fn () => $db->query(Tests\READ);
    Tests\warm($read);
    $trips = fn () => [$read(), Tests\trips(fn () => [$read(), $read()])][1];
    $report = fn () => printf("%d trips, %s\n", $trips(), Tests\clockReuse());
    PHP;

$long = ['selectcache.clock_reuse_ms' => 60000];
$scripts = [
    'a script' => [[], '$report()'],
    'a worker' => [[], 'SelectCache\beginRequest(); echo Tests\clockReuse(), "\n"'],
    'switched off' => [['selectcache.clock_reuse_ms' => 'off'], '$report()'],
    'FFI' => [$long, 'FFI::cdef()->new("int"); $report()'],
    'SQLite' => [$long, 'try { new PDO("sqlite::memory:"); } catch (PDOException) {} $report()'],
    'a child' => [$long, '$child = popen("true", "r"); $report()'],
    'a callback' => [$long, '(new SelectCache\Cache())->remember("key", $report)'],
    'a coroutine' => [$long + ['extension' => $scheduler], '(new Fiber(fn () => go($report)))->start()'],
    'hooks' => [$long + ['extension' => $scheduler], 'install_hooks(); $report()'],
    'no hooks yet' => [$long + ['extension' => $scheduler], '$report()'],
];
foreach ($scripts as $name => [$ini, $code]) {
    echo "$name: ";
    PhpProcess::start($ini)->run($start . $code);
}

$web = WebServer::start(ini: $long, environment: $environment);
$web->script('index.php', $start . '$report();');
foreach (['disable_functions' => 'proc_close,curl_exec', 'extension' => $meddler] as $name => $value) {
    $web->fpm->configure("php_admin_value[$name] = $value");
    echo "a pool's $name: ", $web->get('/')->body;
}
?>
--EXPECT--
a script: 2 trips, off, because this is no web request, and the script has not called beginRequest()
a worker: 50 ms
switched off: 2 trips, off, because selectcache.clock_reuse_ms is 0
FFI: 2 trips, off, because the script has used FFI, or other objects that act without a call
SQLite: 2 trips, off, because the script has used a PDO driver that does not go through mysqlnd
a child: 2 trips, off, because a process from proc_open() or popen() is open
a callback: 2 trips, off, because a call that may hear from another process has not returned
a coroutine: 2 trips, off, because this code runs in a coroutine
hooks: 2 trips, off, because a coroutine extension has hooked PHP's functions
no hooks yet: 0 trips, 60000 ms
a pool's disable_functions: 0 trips, 60000 ms
a pool's extension: 2 trips, off, because an extension was loaded by dl() or an FPM pool; load it in php.ini
