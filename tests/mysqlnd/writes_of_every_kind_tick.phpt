--TEST--
Whatever way a write is sent, other connections see it when its call returns
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';

use function Tests\{awaitHit, show};

$schema = items(<<<'SQL'
    CREATE PROCEDURE put (amount INT) BEGIN SELECT 'before'; UPDATE item SET qty = amount WHERE id = 1; END
    SQL);
$reader = $schema->pdo();
$read = fn () => value($reader);
$link = $schema->mysqli();
$set = fn (int|string $qty) => "UPDATE item SET qty = $qty WHERE id = 1";

// It takes over 256 packets to send, so their numbers wrap around.
$file = Harness\Scratch::folder() . '/rows';
file_put_contents($file, str_repeat("1\t1\t10\t" . str_repeat('x', 1000) . "\n", 1200));
$wasLocal = $schema->sql('SELECT @@local_infile AS was')[0]['was'];
$schema->sql('SET GLOBAL local_infile = 1');

$writes = [
    1 => fn () => $schema->pdo()->exec($set(1)),
    fn () => $schema->pdo()->prepare($set('?'))->execute([2]),
    fn () => $schema->pdo(NATIVE)->prepare($set('?'))->execute([3]),
    fn () => $link->execute_query($set('?'), [4]),
    fn () => $schema->database()->execute($set(5)),
    fn () => $schema->pdo()->exec('DO 1; ' . $set(6)),
    fn () => $schema->pdo()->query('CALL put(7)')->fetchAll(),
    fn () => $schema->pdo(NATIVE)->prepare('CALL put(?)')->execute([8]),
    function () use ($link, $set) {
        $statement = $link->prepare($set('?'));
        $statement->bind_param('b', $nothing);
        $statement->send_long_data(0, '0');
        $statement->send_long_data(0, '9');
        $statement->execute();
    },
    fn () => $schema->pdo([PDO::MYSQL_ATTR_LOCAL_INFILE => true])
        ->exec("LOAD DATA LOCAL INFILE '$file' REPLACE INTO TABLE item (id, shelf_id, qty, @padding)"),
    fn () => [$link->query($set(11), MYSQLI_ASYNC), mysqli_poll(...[[$link], [], [], 60]), $link->reap_async_query()],
    fn () => [$link->begin_transaction(), $link->query($set(12)), $link->commit()],
    fn () => [$link->autocommit(false), $link->query($set(13)), $link->autocommit(true)],
    // On MariaDB a refresh commits. MySQL no longer has the command.
    fn () => [$link->begin_transaction(), $link->query($set(14)), @$link->refresh(16) || $link->commit()],
];
$seen = [];
foreach ($writes as $write) {
    awaitHit($schema, $read);
    $write();
    $seen[] = $read();
}
show('seen', $seen);
$schema->sql("SET GLOBAL local_infile = $wasLocal");

$database = $schema->database();
awaitHit($schema, fn () => $database->query(Q));
$link->query($set(15));
show('through the other door', $database->query(Q));
?>
--EXPECT--
seen: [1,2,3,4,5,6,7,8,9,10,11,12,13,14]
through the other door: [{"qty":15}]
