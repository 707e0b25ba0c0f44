--TEST--
Settings that are known to succeed reach the database merged, and only if a statement needs them
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{Door, Schema};
use Tests\Fixture;

use function Tests\show;

use const Tests\READ;

const MISS = 'SELECT qty FROM item WHERE id = 1 FOR UPDATE';

$schema = Fixture::schema();
Schema::create('CREATE TABLE item (id INT PRIMARY KEY, qty INT); INSERT INTO item VALUES (1, 8)', 'other');
[$dsn, $user, $password] = $schema->login();

/** What the database gets from a page that has run a few times. */
$sent = function (callable $page) use ($schema): string {
    array_map($page, range(1, 4));
    $commands = preg_grep('/^(Query|Execute|Prepare|Init DB) /', $schema->server->commandsDuring($page));

    return str_replace([MISS, 'Query '], ['MISS', ''], implode('; ', $commands));
};

$blog = function (string $read, int $flags = 0) use ($schema, $user, $password) {
    $link = new mysqli();
    $link->real_connect('127.0.0.1', $user, $password, port: $schema->server->port, flags: $flags);
    $link->set_charset('utf8mb4');
    $link->query("SET NAMES 'utf8mb4' COLLATE 'utf8mb4_bin'");
    $link->query('SELECT @@SESSION.sql_mode')->fetch_column() !== '' or exit('no mode');
    $link->query("SET SESSION sql_mode='NO_ZERO_DATE'");
    $link->select_db('other');
    $link->query($read)->fetch_column() === '8' or exit('wrong schema');
};
show('a page of hits', $sent(fn () => $blog(READ)));
show('a page with a miss', $sent(fn () => $blog(MISS)));
show('hits, where pages have misses', $sent(fn () => $blog(READ)));
// With compression, as behind a proxy, a miss would have to wait for each.
show('the same, sent ahead', strtok($sent(fn () => $blog(READ, MYSQLI_CLIENT_COMPRESS)), ';'));

show('an init command, and a prepared SET', $sent(function () use ($schema) {
    $options = [PDO::ATTR_EMULATE_PREPARES => false, PDO::MYSQL_ATTR_INIT_COMMAND => 'SET NAMES latin1'];
    $pdo = new PDO(...$schema->login(), options: $options);
    $pdo->exec('use `test`;');
    $pdo->prepare("set time_zone='+01:00'")->execute();
    $pdo->query(MISS);
}));

show('a persistent link has them already', $sent(function () use ($schema) {
    $pdo = new PDO(...$schema->login(), options: [PDO::ATTR_PERSISTENT => true]);
    $pdo->exec('SET NAMES latin1');
    $pdo->exec("SET time_zone = '+02:00'");
    $pdo->query(MISS);
}));

$run = fn (string $name, string ...$steps) => array_map(Door::open($name, $schema->login())->query(...), $steps);
$never = ['SET autocommit=1', "SET sql_mode='NO_BACKSLASH_ESCAPES'", 'SET wait_timeout=99', 'SET @a=1, NAMES latin1'];
foreach (['Database', 'PDO emulated'] as $name) {
    show("$name, deferred", array_filter($never, fn ($sql) => $sent(fn () => $run($name, $sql)) !== $sql));
}
$level = 'SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED';
show('a level', $sent(fn () => $run('Database', $level, READ)), $sent(fn () => $run('Database', $level, MISS)));
show('inside uncached()', $sent(fn () => SelectCache\uncached(fn () => $run('PDO emulated', 'SET NAMES latin1'))));

$page = fn () => $run('Database', 'SET NAMES latin1', 'USE other', 'SELECT @@sql_mode', READ);
$sent($page);
show('connections of Database', $schema->server->connectionsDuring($page));
?>
--EXPECT--
a page of hits: ""
a page with a miss: "SET SESSION sql_mode = 'NO_ZERO_DATE', NAMES 'utf8mb4' COLLATE 'utf8mb4_bin'; USE `other`; MISS"
hits, where pages have misses: ""
the same, sent ahead: "SET SESSION sql_mode = 'NO_ZERO_DATE', NAMES 'utf8mb4' COLLATE 'utf8mb4_bin'"
an init command, and a prepared SET: "SET NAMES latin1, SESSION time_zone = '+01:00'; Prepare MISS; Execute MISS"
a persistent link has them already: "MISS"
Database, deferred: []
PDO emulated, deferred: []
a level: "" "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; MISS"
inside uncached(): "SET NAMES latin1"
connections of Database: 0
