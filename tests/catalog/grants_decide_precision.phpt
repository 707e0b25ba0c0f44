--TEST--
An account that may not see triggers, keys or views invalidates everything, and is told the grant
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, Schema, Watch};
use SelectCache\Database;

$servers = CacheServer::cluster(2);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE item (id INT AUTO_INCREMENT PRIMARY KEY);
    CREATE TABLE part (item_id INT, FOREIGN KEY (item_id) REFERENCES item (id) ON DELETE CASCADE);
    CREATE TABLE bystander (n INT);
    CREATE TRIGGER parted AFTER INSERT ON item FOR EACH ROW INSERT INTO part VALUES (NEW.id);
    CREATE VIEW listed AS SELECT id FROM item
    SQL, 'my_shop');
$watch = new Watch($servers, $schema, ['item', 'part', 'bystander']);
$defaultRole = $schema->server->isMariaDb() ? 'SET DEFAULT ROLE outer_role FOR' : 'SET DEFAULT ROLE outer_role TO';

$accounts = [
    'owner' => 'GRANT ALL ON my_shop.* TO owner',
    'wildcard' => 'GRANT SELECT, INSERT, DELETE, SHOW VIEW, TRIGGER ON `my\_%`.* TO wildcard',
    'by_role' => "CREATE ROLE inner_role, outer_role; GRANT ALL ON my_shop.* TO inner_role;
        GRANT inner_role TO outer_role; GRANT outer_role TO by_role; $defaultRole by_role",
    'plain' => 'GRANT SELECT, INSERT, DELETE ON my_shop.* TO plain',
    'overridden' => 'GRANT ALL ON `my%`.* TO overridden; GRANT SELECT, INSERT, DELETE ON `my\_shop`.* TO overridden',
    'by_table' => 'GRANT ALL ON my_shop.item TO by_table; GRANT SELECT, SHOW VIEW ON my_shop.listed TO by_table',
];
foreach ($accounts as $user => $grants) {
    echo "-- $user\n";
    $schema->sql("CREATE USER $user IDENTIFIED BY 'secret'; $grants");
    $db = new Database($schema->dsn, $user, 'secret');
    $watch->report($db, 'INSERT INTO item VALUES ()');
    $watch->report($db, 'DELETE FROM item');
    $watch->report($db, 'SELECT * FROM listed');
}

echo "-- a connection from before the grant\n";
$schema->sql("CREATE USER late IDENTIFIED BY 'secret'; GRANT SELECT, INSERT ON my_shop.* TO late");
$db = new Database($schema->dsn, 'late', 'secret');
$db->execute('DO 1');
$schema->sql('GRANT TRIGGER ON my_shop.* TO late');
$watch->report($db, 'INSERT INTO item VALUES ()');

echo "-- plain, said to hide nothing\n";
ini_set('selectcache.assume_no_hidden_effects', '1');
$watch->report(new Database($schema->dsn, 'plain', 'secret'), 'DELETE FROM item');
?>
--EXPECT--
-- owner
INSERT INTO item VALUES (): item part
DELETE FROM item: item part
SELECT * FROM listed: nothing
-- wildcard
INSERT INTO item VALUES (): item part
DELETE FROM item: item part
SELECT * FROM listed: nothing
-- by_role
INSERT INTO item VALUES (): item part
DELETE FROM item: item part
SELECT * FROM listed: nothing
-- plain
INSERT INTO item VALUES (): everything (TRIGGER grant)
DELETE FROM item: everything (TRIGGER grant)
SELECT * FROM listed: everything (SELECT and SHOW VIEW grants)
-- overridden
INSERT INTO item VALUES (): everything (TRIGGER grant)
DELETE FROM item: everything (TRIGGER grant)
SELECT * FROM listed: everything (SELECT and SHOW VIEW grants)
-- by_table
INSERT INTO item VALUES (): everything (SELECT grant)
DELETE FROM item: everything (SELECT grant)
SELECT * FROM listed: nothing
-- a connection from before the grant
INSERT INTO item VALUES (): everything (TRIGGER grant)
-- plain, said to hide nothing
DELETE FROM item: item part
