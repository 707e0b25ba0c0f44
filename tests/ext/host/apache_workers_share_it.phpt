--TEST--
Apache's workers share entries and leases, also after a graceful restart
--SKIPIF--
<?php
$module = sprintf('/usr/lib/apache2/modules/libphp%d.%d.so', PHP_MAJOR_VERSION, PHP_MINOR_VERSION);
echo is_file(getenv('SELECTCACHE_APACHE') . $module) && !PHP_ZTS ? '' : "skip it needs Apache with PHP's module";
?>
--FILE--
<?php

require __DIR__ . '/Site.inc';

use Harness\{Process, Programs, Scratch, Wait};
use Tests\{Fixture, Site};

$schema = Fixture::schema();
[$root, $folder, $port] = [getenv('SELECTCACHE_APACHE'), Scratch::folder(), Scratch::port()];
$modules = "$root/usr/lib/apache2/modules";
$version = PHP_MAJOR_VERSION . '.' . PHP_MINOR_VERSION;
copy(__DIR__ . '/page.inc', "$folder/page.php");
chmod($folder, 0755);
chmod(dirname($folder), 0755);
$ini = ['extension' => Programs::extension(), 'selectcache.servers' => ini_get('selectcache.servers')];
$ini += ['selectcache.lease_ms' => 30000];
file_put_contents("$folder/php.ini", array_map(fn ($name) => "$name = \"$ini[$name]\"\n", array_keys($ini)));
file_put_contents("$folder/apache.conf", <<<CONF
    LoadModule mpm_prefork_module $modules/mod_mpm_prefork.so
    LoadModule authz_core_module $modules/mod_authz_core.so
    LoadModule php_module $modules/libphp$version.so
    PHPIniDir $folder
    ServerName localhost
    Listen 127.0.0.1:$port
    User nobody
    Group nogroup
    PidFile $folder/pid
    ErrorLog $folder/log
    DocumentRoot $folder
    StartServers 5
    SetHandler application/x-httpd-php
    CONF);
// It signals its whole process group, so it gets one of its own.
$command = ['setsid', "$root/usr/sbin/apache2", '-DFOREGROUND', '-d', $folder, '-f', "$folder/apache.conf"];
$apache = new Process($command, [
    'LD_LIBRARY_PATH' => implode(':', glob("$root/usr/lib/*-linux-gnu")),
    'PHP_INI_SCAN_DIR' => getenv('PHP_INI_SCAN_DIR') ?: PHP_CONFIG_FILE_SCAN_DIR,
], stopSignal: 'TERM');
$apache->waitForListener("tcp://127.0.0.1:$port");

$site = new Site("http://127.0.0.1:$port/page.php", $schema);
$site->showThatWorkersShare();
$site->showRunsForCrowd('a crowd', 'SELECT SUM(qty) + 0e0 FROM item', 4);

$apache->signal(SIGUSR1);
Wait::until(fn () => substr_count(file_get_contents("$folder/log"), 'resuming normal') === 2, 'the restart');
Wait::until(fn () => $site->read()['reason'] === 'from a cache server', 'a new worker');
$site->show('after a restart');
?>
--EXPECT--
a worker that never ran it: 5 "from the host tier" 0
after a write: [6]
a crowd: [13] 1
after a restart: 6 "from the host tier" 0
