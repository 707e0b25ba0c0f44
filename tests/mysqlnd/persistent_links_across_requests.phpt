--TEST--
Persistent links keep or reset their state between FPM requests, as the server does
--EXTENSIONS--
mysqli
pdo_mysql
--SKIPIF--
<?php

require __DIR__ . '/../../harness/autoload.php';

echo Harness\Programs::fpm() === null ? 'skip this PHP has no FPM' : '';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';

use Harness\{PhpProcess, WebServer};

use function Tests\{awaitHit, show};

$schema = items('CREATE TABLE big (body TEXT); INSERT INTO big VALUES (1)' . str_repeat(', (SPACE(1000))', 5000));
Harness\Schema::create(ITEMS . 'UPDATE item SET qty = 50', 'other');
$web = WebServer::start(ini: ['display_errors' => 0]);
$login = var_export($schema->login(), true);
$web->script('index.php', <<<PHP
    \$login = $login;
    \$link = \$_GET['by'] === 'PDO'
        ? new PDO(...\$login, options: [PDO::ATTR_PERSISTENT => true])
        : new mysqli('p:127.0.0.1', \$login[1], \$login[2], 'test', {$schema->server->port});
    ini_set('memory_limit', \$_GET['memory']);
    \$result = \$link->query(\$_GET['sql']);
    echo json_encode(\$result === true ? [] : array_map(current(...), iterator_to_array(\$result)));
    PHP);

foreach (['PDO', 'mysqli'] as $by) {
    $get = fn ($sql, $memory = '128M') => $web->get("/?by=$by&memory=$memory&sql=" . urlencode($sql));
    $read = fn ($sql = Q) => (int) $get($sql)->json()[0];
    $connection = $read('SELECT CONNECTION_ID()');
    show("$by, warm", awaitHit($schema, $read));
    $get('USE other');
    show("$by, after USE", awaitHit($schema, $read), $read('SELECT CONNECTION_ID()') === $connection);
    $get('USE test');

    $get('SELECT body FROM big');
    show("$by, out of memory in a hit", $get('SELECT body FROM big', '4M')->status, $read());
}

// A command-line job that caches no reads still invalidates the pages' reads.
awaitHit($schema, $read);
PhpProcess::start(['selectcache.mysqlnd' => 'marked'])
    ->run('(new PDO(...$login))->exec("UPDATE item SET qty = 6")', ['login' => $schema->login()]);
show('after a job', $read());
?>
--EXPECT--
PDO, warm: 5
PDO, after USE: 50 true
PDO, out of memory in a hit: 500 5
mysqli, warm: 5
mysqli, after USE: 5 true
mysqli, out of memory in a hit: 500 5
after a job: 6
