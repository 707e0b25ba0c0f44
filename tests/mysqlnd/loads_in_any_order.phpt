--TEST--
The extension loads before mysqlnd, after it and without it, and off hooks nothing
--EXTENSIONS--
mysqli
pdo_mysql
--SKIPIF--
<?php

echo is_file(ini_get('extension_dir') . '/mysqlnd.so') ? '' : 'skip mysqlnd is built into this PHP';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';

use Harness\Programs;

$schema = items();
$extension = Programs::extension();
$drivers = ['mysqlnd', 'pdo', 'pdo_mysql'];
$script = '
    if (!extension_loaded("selectcache")) {
        dl("selectcache");
    }
    ob_start();
    (new ReflectionExtension("selectcache"))->info();
    preg_match("/^[^=\n]*(?:PDO|mysqli)[^=\n]* => (.*)/m", ob_get_clean(), $row);
    echo $row[1];
    if (extension_loaded("pdo_mysql")) {
        $pdo = new PDO(...json_decode(getenv("LOGIN")));
        $pdo->query(getenv("SQL"));
        echo "; ", $pdo->query(getenv("SQL"))->fetchColumn();
        echo "; ", SelectCache\lastQuery()?->outcome->value ?? "unseen";
    }';
$run = function (string $mode, array $extensions, array $more = []) use ($schema, $script) {
    $settings = [
        ...array_map(fn ($name) => "extension=$name", $extensions),
        ...$more,
        "selectcache.mysqlnd=$mode",
        'selectcache.servers=' . ini_get('selectcache.servers'),
        'selectcache.timeout_ms=5000',
    ];
    $command = [Programs::php(), '-n', ...array_merge(...array_map(fn ($pair) => ['-d', $pair], $settings))];
    $environment = ['LOGIN' => json_encode($schema->login()), 'SQL' => Q];
    $process = proc_open([...$command, '-r', $script], [1 => ['pipe', 'w']], $pipes, null, $environment);

    return stream_get_contents($pipes[1]) . '; exit ' . proc_close($process) . "\n";
};

echo 'before: ', $run('all', [$extension, ...$drivers]);
echo 'after: ', $run('all', [...$drivers, $extension]);
echo 'without: ', $run('all', [$extension]);
echo 'off: ', $run('off', [...$drivers, $extension]);
$shared = array_map(fn ($name) => ini_get('extension_dir') . "/$name.so", $drivers);
echo 'dl: ', $run('all', $shared, ['extension_dir=' . dirname($extension)]);
?>
--EXPECT--
before: active; 5; hit; exit 0
after: active; 5; hit; exit 0
without: inactive: mysqlnd is not loaded: add extension=mysqlnd to php.ini (on Debian: apt install php-mysql); exit 0
off: inactive: selectcache.mysqlnd is off; set it to marked or all in php.ini; 5; unseen; exit 0
dl: inactive: selectcache was loaded by dl(): add extension=selectcache to php.ini instead; 5; unseen; exit 0
