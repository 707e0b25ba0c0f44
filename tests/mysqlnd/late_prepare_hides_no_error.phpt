--TEST--
A late PREPARE that loses its wait for a lock fails the statement that needed it, and only that
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../ext/fixture.inc';

use Harness\{Door, PhpProcess};
use Tests\Fixture;

use function Tests\{awaitTableLock, errorOf, show, write};

use const Tests\READ;

const COUNT = 'SELECT COUNT(*) FROM archive WHERE qty = ? AND id = 1';
const RENAME = 'RENAME TABLE archive TO a, a TO archive, item TO i, i TO item';

$schema = Fixture::schema('CREATE TABLE archive AS SELECT * FROM item');
$outside = PhpProcess::withoutExtension();
$link = Door::open('mysqli query', $schema->login())->connection;
$unmet = function () use ($link, $schema): mysqli_stmt {
    $prepare = function () use ($link, &$statement) {
        $statement = $link->prepare(COUNT);
    };
    Harness\Wait::until(fn () => $schema->server->countDuring($prepare, 'Com_stmt_prepare') === 0, 'a hit');

    return $statement;
};

$triggers = [
    'SET' => fn () => $link->query("SET time_zone = '+01:00'"),
    'select_db' => fn () => $link->select_db('test'),
    'long data' => function (mysqli_stmt $statement) {
        $statement->bind_param('b', $nothing);
        $statement->send_long_data(0, '5');
        $statement->execute();
    },
];
foreach ($triggers as $name => $trigger) {
    $statement = $unmet();
    $link->begin_transaction();
    $link->query(write(9));
    $outside->begin('(new PDO(...$login))->exec($sql);', ['login' => $schema->login(), 'sql' => RENAME]);
    awaitTableLock($schema);
    $error = errorOf(fn () => $trigger($statement));
    $outside->finish();
    $statement->execute([5]);
    show($name, $error, $statement->get_result()->fetch_column(), $schema->sql(READ)[0]['qty']);
}

$statement = $unmet();
$set = fn () => $link->query('SET @n = 1');
show('PREPAREs before a user variable is set', $schema->server->countDuring($set, 'Com_stmt_prepare'));
?>
--EXPECT--
SET: 1213 1 5
select_db: 1213 1 5
long data: 1213 1 5
PREPAREs before a user variable is set: 0
