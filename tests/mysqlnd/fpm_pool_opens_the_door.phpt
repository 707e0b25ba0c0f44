--TEST--
An FPM pool can turn the door on when php.ini leaves it off
--EXTENSIONS--
mysqli
pdo_mysql
--SKIPIF--
<?php

require __DIR__ . '/../../harness/autoload.php';

echo Harness\Programs::fpm() === null ? 'skip this PHP has no FPM' : '';
?>
--INI--
selectcache.mysqlnd=off
--FILE--
<?php

require __DIR__ . '/door.inc';

use function Tests\{awaitHit, show};

$schema = items();
$web = Harness\WebServer::start();
$web->script('index.php', sprintf(
    'echo (new PDO(...%s))->query(%s)->fetchColumn();',
    var_export($schema->login(), true),
    var_export(Q, true),
));
$read = fn () => $web->get('/')->body;
show('off', $read(), $schema->server->countDuring($read));

$pool = dirname($web->fpm->socket) . '/fpm.conf';
file_put_contents($pool, "\nphp_admin_value[selectcache.mysqlnd] = all\n", FILE_APPEND);
$web->fpm->restart();
show('all', awaitHit($schema, $read));
?>
--EXPECT--
off: "5" 1
all: "5"
