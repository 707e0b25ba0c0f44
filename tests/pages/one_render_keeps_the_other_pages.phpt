--TEST--
After a write that changes no answer, or the expiry of a shared read, one render keeps all the pages that share it
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Harness\{Schema, Time};
use Tests\Pages\Site;

Time::control();
$site = Site::start();
$schema = Schema::create(<<<'SQL'
    CREATE TABLE item (id INT PRIMARY KEY, qty INT);
    CREATE TABLE post (id INT PRIMARY KEY);
    INSERT INTO item VALUES (1, 5), (2, 5);
    INSERT INTO post VALUES (1), (2), (3), (4);
    SQL);
$login = var_export($schema->login(), true);
$path = $site->page(<<<PHP
    \$pdo = new PDO(...$login);
    echo \$pdo->query('SELECT COUNT(*) FROM item WHERE qty > 0')->fetchColumn();
    \$own = 'SELECT id FROM post WHERE id = ' . (int) \$_GET['p'];
    SelectCache\\cached(fn () => \$pdo->query(\$own)->fetchAll(), ttl: 900);
    PHP, arguments: 'ttl: 600');
$visitAll = function (string $when) use ($site, $path) {
    $responses = array_map(fn (int $post) => $site->get("$path?p=$post"), range(1, 4));
    $bodies = array_map(fn ($one) => Site::isHit($one) ? "[$one->body]" : $one->body, $responses);
    echo "$when: ", implode(' ', $bodies), "\n";
};
$db = $schema->database();

$visitAll('cold');
$visitAll('warm');
$db->execute('UPDATE item SET qty = 4 WHERE id = 1');
Time::passRepeats();
$visitAll('no answer changed');
Time::advance(310);
$visitAll('the shared read expired');
$db->execute('UPDATE item SET qty = 0 WHERE id = 1');
Time::passRepeats();
$visitAll('the answer changed');
SelectCache\invalidate('test.item');
$visitAll('invalidate()');
?>
--EXPECT--
cold: 2 2 2 2
warm: [2] [2] [2] [2]
no answer changed: 2 [2] [2] [2]
the shared read expired: 2 [2] [2] [2]
the answer changed: 1 1 1 1
invalidate(): 1 1 1 1
