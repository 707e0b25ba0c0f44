--TEST--
A cascade is followed between schemas and tables whose files have other names, or very long ones
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema};

use function Tests\warm;
use function Tests\Catalog\startCold;

CacheServer::cluster(2);
$schema = Schema::create('CREATE TABLE bystander (n INT)');
$long = str_repeat('表', 40);
$cases = [
    'a device as the schema' => ['aux', 'parent', 'child'],
    'as the parent' => ['test', 'com1', 'child1'],
    'as the child' => ['test', 'parent2', 'con'],
    'letters that end and begin with @' => ['test', 'ａⓐ', 'ｂⓑ'],
    'a long parent' => ['test', "{$long}p", 'child3'],
    'a long child' => ['test', 'parent4', "{$long}c"],
];
foreach ($cases as $kind => [$name, $parent, $child]) {
    // MariaDB refuses a key to such a parent, but lets a parent take the name.
    $schema->sql("SET NAMES utf8mb4; CREATE DATABASE IF NOT EXISTS `$name`; USE `$name`;
        CREATE TABLE p (id INT PRIMARY KEY);
        CREATE TABLE `$child` (id INT, CONSTRAINT `{$child}_key` FOREIGN KEY (id) REFERENCES p (id) ON DELETE CASCADE);
        INSERT INTO p VALUES (1); INSERT INTO `$child` VALUES (1); RENAME TABLE p TO `$parent`");
    startCold();
    $db = $schema->database();
    $read = fn () => count($db->query("SELECT id FROM `$name`.`$child`"));
    $other = fn () => $db->query('SELECT n FROM bystander');
    warm($other);
    echo "$kind: ", warm($read);
    $db->execute("DELETE FROM `$name`.`$parent`");
    echo ' -> ', $read(), $schema->server->countDuring($other) === 0 ? '' : ', with others', "\n";
}
?>
--EXPECTF--
a device as the schema: 1 -> 0
as the parent: 1 -> 0
as the child: 1 -> 0
letters that end and begin with @: 1 -> 0
a long parent: 1 -> 0
a long child: 1 -> 0%S
