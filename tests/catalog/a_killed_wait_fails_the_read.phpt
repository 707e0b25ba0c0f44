--TEST--
A read in a cold transaction that is killed while it waits for its table's lock fails, and does not wait again
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/fixture.inc';

use Harness\{CacheServer, Schema};

use function Tests\{awaitTableLock, otherProcess, show};
use function Tests\Catalog\whileCreating;

CacheServer::cluster(2);
$schema = Schema::create('');

foreach (['Database', 'PDO emulated'] as $index => $name) {
    $reader = otherProcess($name, $schema->login());
    whileCreating($schema, "CREATE TABLE item$index", function () use ($schema, $reader, $index, $name) {
        $reader->begin(<<<'PHP'
            array_map($door->execute(...), ['SET lock_wait_timeout = 10', 'BEGIN']);
            try {
                $door->query($sql);
            } catch (Exception $error) {
                return Harness\Door::errorCode($error);
            }
            PHP, ['sql' => "SELECT * FROM item$index"]);
        $schema->sql('KILL QUERY ' . awaitTableLock($schema));
        show($name, $reader->finish());
    });
}
?>
--EXPECT--
Database: 1317
PDO emulated: 1317
