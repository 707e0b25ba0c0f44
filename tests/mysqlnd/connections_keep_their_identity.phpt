--TEST--
Accounts, character sets, init commands and schemas never share an entry
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';

use function Tests\{awaitHit, show};

$schema = items("UPDATE shelf SET label = 'é' WHERE id = 1");
Harness\Schema::create(ITEMS . 'UPDATE item SET qty = 50', 'other');
$schema->sql("CREATE USER guest IDENTIFIED BY 'secret'; GRANT SELECT ON test.item TO guest");
$label = 'SELECT label FROM shelf WHERE id = 1';
$hex = fn ($link) => bin2hex(awaitHit($schema, fn () => value($link, $label)));

show('utf8mb4', $hex($schema->pdo()));
$latin1 = [
    'text' => fn () => [$link = $schema->pdo(), $link->exec('SET NAMES latin1')],
    'prepared' => fn () => [$link = $schema->pdo(NATIVE), $link->prepare('SET NAMES latin1')->execute()],
    'set_charset' => fn () => [$link = $schema->mysqli(), $link->set_charset('latin1')],
    'init command' => fn () => [$schema->pdo([PDO::MYSQL_ATTR_INIT_COMMAND => 'SET NAMES latin1'])],
    'DSN' => fn () => [new PDO(str_replace('utf8mb4', 'latin1', $schema->dsn), $schema->user, $schema->password)],
];
foreach ($latin1 as $name => $connect) {
    show($name, $hex($connect()[0]));
}

$link = $schema->mysqli();
$link->set_charset('utf8mb4');
show('admin', $hex($link));
$link->change_user('guest', 'secret', 'test');
show('guest', failure(fn () => value($link, $label)), awaitHit($schema, fn () => value($link)));
$link->change_user($schema->user, $schema->password, 'other');
show('other schema', awaitHit($schema, fn () => value($link)));
$link->real_connect('127.0.0.1', $schema->user, $schema->password, 'test', $schema->server->port);
show('connected again', awaitHit($schema, fn () => value($link)));

// MySQL hangs up after a failed change of user. MariaDB goes on under the old account.
$reader = $schema->pdo();
awaitHit($schema, fn () => value($reader));
show('wrong password', failure(fn () => $link->change_user('guest', 'wrong', 'test')));
($schema->server->isMariaDb() ? $link : $reader)->query('UPDATE test.item SET qty = 6');
show('its write', value($reader));
?>
--EXPECT--
utf8mb4: "c3a9"
text: "e9"
prepared: "e9"
set_charset: "e9"
init command: "e9"
DSN: "e9"
admin: "c3a9"
guest: 1142 "5"
other schema: "50"
connected again: "5"
wrong password: 1045
its write: 6
