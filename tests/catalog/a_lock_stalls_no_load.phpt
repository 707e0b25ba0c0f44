--TEST--
While another table is locked for DDL, cold reads and writes neither wait nor trust what was left out
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema};
use SelectCache\Database;

use function Tests\{awaitHit, show};
use function Tests\Catalog\{startCold, tenant, whileCreating};

CacheServer::cluster(2);
$schema = Schema::create(<<<'SQL'
    CREATE TABLE parent (id INT PRIMARY KEY);
    CREATE TABLE other (id INT PRIMARY KEY);
    INSERT INTO other VALUES (1), (2), (3), (4)
    SQL);
$accounts = [
    'with PROCESS' => [$schema->login(), 'DO 1'],
    'without' => [tenant($schema, 'plain'), 'DO 1'],
    'impatient' => [tenant($schema, 'impatient'), 'SET lock_wait_timeout = 1 /*M! , max_error_count = 0 */'],
    'holding a lock' => [tenant($schema, 'holding'), "DO GET_LOCK('mine', 0)"],
];
foreach ($accounts as $name => [$login, $setting]) {
    startCold();
    $schema->sql('DROP TABLE IF EXISTS child; INSERT INTO parent VALUES (1)');
    $db = new Database(...$login, options: ['readTimeout' => 20]);
    $db->execute($setting);

    // The lock is held until this returns, so a load that waited would end in the timeout.
    $create = 'CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE)';
    whileCreating($schema, $create, function () use ($schema, $db) {
        awaitHit($schema, fn () => $db->query('SELECT id FROM other'));
        $db->execute('DELETE FROM other LIMIT 1');
    });

    $count = fn () => $db->queryValue('SELECT COUNT(*) FROM child');
    $before = awaitHit($schema, $count);
    $db->execute('DELETE FROM parent');
    show($name, $before, $count(), $db->queryValue('SELECT COUNT(*) FROM other'));
}
?>
--EXPECT--
with PROCESS: 1 0 3
without: 1 0 2
impatient: 1 0 1
holding a lock: 1 0 0
