--TEST--
An account that may not see triggers, keys, views or routines invalidates everything, and is told the grant
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema, Watch};
use SelectCache\Database;

use function Tests\Catalog\report;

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
    report($watch, $db, 'INSERT INTO item VALUES ()');
    report($watch, $db, 'DELETE FROM item');
    report($watch, $db, 'SELECT * FROM listed');
}

echo "-- a routine of another account\n";
$schema->sql('CREATE PROCEDURE tidy() DELETE FROM part');
$schema->sql('/*M!110300 REVOKE SHOW CREATE ROUTINE ON my_shop.* FROM owner */');
$owner = new Database($schema->dsn, 'owner', 'secret');
$owner->execute('CALL tidy()');
echo preg_replace('/SELECT grant on mysql.proc|SHOW_ROUTINE grant/', 'grant', SelectCache\lastQuery()->reason), "\n";
$schema->sql('GRANT ' . ($schema->server->isMariaDb() ? 'SELECT ON mysql.proc' : 'SHOW_ROUTINE ON *.*') . ' TO owner');
report($watch, new Database($schema->dsn, 'owner', 'secret'), 'CALL tidy()');

echo "-- plain, said to hide nothing\n";
$schema->sql('INSERT INTO item VALUES ()');
ini_set('selectcache.assume_no_hidden_effects', '1');
report($watch, new Database($schema->dsn, 'plain', 'secret'), 'DELETE FROM item');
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
-- a routine of another account
the account needs the grant to see the body of my_shop.tidy(), so it invalidates everything
CALL tidy(): part
-- plain, said to hide nothing
DELETE FROM item: item part
