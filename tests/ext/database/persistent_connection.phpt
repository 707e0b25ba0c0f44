--TEST--
A persistent connection is reused, and carries nothing over from its last user
--SKIPIF--
<?php
require __DIR__ . '/../../../harness/autoload.php';
echo Harness\Programs::fpm() ? '' : 'skip this PHP has no PHP-FPM';
?>
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{Wait, WebServer};
use SelectCache\Database;
use Tests\Fixture;

use function Tests\show;

use const Tests\{READ, WRITE};

$schema = Fixture::schema("CREATE ROLE clerk, visitor; CREATE DATABASE other");
$schema->sql('CREATE FUNCTION mark() RETURNS INT NO SQL RETURN @a := 1');
$open = fn (?string $dsn = null) => new Database($dsn ?? $schema->dsn, 'guest', 'secret', ['persistent' => true]);
$schema->sql("CREATE USER guest IDENTIFIED BY 'secret'; GRANT ALL ON *.* TO guest");
$schema->sql('GRANT clerk TO guest; GRANT visitor TO guest');
$schema->sql('SET DEFAULT ROLE visitor ' . ($schema->server->isMariaDb() ? 'FOR' : 'TO') . ' guest');
$state = <<<'SQL'
    SELECT CONNECTION_ID(), DATABASE(), CURRENT_ROLE(), @a, @@time_zone, @@autocommit, @@character_set_client,
        @@character_set_results, @@collation_connection, LAST_INSERT_ID(), IS_FREE_LOCK('a'), COUNT(*) FROM test.shelf
    SQL;
$uses = [
    ['INSERT INTO test.item (qty) VALUES (1)'], ['BEGIN', 'DELETE FROM test.shelf'], ['USE other'], ['SET ROLE clerk'],
    ["SET NAMES gbk, time_zone = '+01:00', autocommit = 0, @a = 1"], ["DO GET_LOCK('a', 0)"],
    ['CREATE TEMPORARY TABLE test.shelf (id INT)', 'LOCK TABLES test.item READ'],
    ['SELECT test.mark()'], ['SELECT LAST_INSERT_ID(7)'], ['SELECT 1 INTO @a'],
];
$dsns = [$schema->dsn, str_replace('utf8mb4', 'latin1', $schema->dsn), strstr($schema->dsn, ';dbname', true)];
foreach ($dsns as $dsn) {
    $fresh = $open($dsn)->query($state);
    $differences = array_map(function (array $statements) use ($open, $dsn, $state, $fresh) {
        array_map($open($dsn)->execute(...), $statements);

        return array_diff_assoc($open($dsn)->query($state)[0], $fresh[0]);
    }, $uses);
    show('left over', array_filter($differences));
}

$id = fn (Database $db) => $db->query('SELECT CONNECTION_ID() AS id')[0]['id'];
[$first, $second] = [$open(), $open()];
show('two at once are one', $id($first) === $id($second));
$ids = [$id($first), $id($second)];
unset($first, $second);
$schema->sql("KILL $ids[0]; KILL $ids[1]");
Wait::until(fn () => !$schema->sql("SELECT 1 FROM information_schema.PROCESSLIST WHERE id IN ($ids[0], $ids[1])"));
show('after they died', $open()->execute(WRITE));

$web = WebServer::start();
$web->script('page.php', <<<'PHP'
    $db = new SelectCache\Database(...$_POST['login'], options: ['persistent' => true]);
    echo json_encode($db->query('SELECT CONNECTION_ID() AS id, qty FROM item WHERE id = 1')[0]), "\n";
    $db->transaction(fn () => $db->execute('UPDATE item SET qty = 0') && eval('class Twice {} class Twice {}'));
    PHP);
$page = fn () => json_decode(strtok($web->post('/page.php', ['login' => $schema->login()])->body, "\n"), true);
[$first, $second] = [$page(), $page()];
show('after a fatal error in a transaction', $first === $second, $second['qty'], $schema->sql(READ . ' FOR UPDATE'));
?>
--EXPECT--
left over: []
left over: []
left over: []
two at once are one: false
after they died: 1
after a fatal error in a transaction: true 6 [{"qty":6}]
