--TEST--
No statement of the cache's own is of a kind by which ProxySQL ties a session to a host group or stops multiplexing it
--INI--
selectcache.mysqlnd=all
selectcache.transactions=1
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\show;

$schema = Fixture::schema(<<<'SQL'
    CREATE TABLE part (id INT PRIMARY KEY, item_id INT, FOREIGN KEY (item_id) REFERENCES item (id) ON DELETE CASCADE);
    CREATE FUNCTION twice(n INT) RETURNS INT NO SQL RETURN 2 * n;
    CREATE TRIGGER relabel AFTER DELETE ON item FOR EACH ROW UPDATE shelf SET label = CONCAT('a', 'b');
    CREATE USER app IDENTIFIED BY 'secret';
    GRANT ALL ON test.* TO app;
    SQL);
$statements = [
    'SELECT twice(qty) FROM item', 'SELECT id FROM item LIMIT 9, 1', 'SELECT id FROM item LIMIT 9, 1',
    'SELECT FOUND_ROWS() + 0', 'DELETE FROM item WHERE id = 3', 'BEGIN', 'SELECT label FROM shelf', 'COMMIT',
    'BEGIN', 'SELECT label FROM shelf', 'COMMIT',
];
$schema->server->commandsDuring(function () use ($schema, $statements) {
    $logins = [$schema->login(), [str_replace('charset=utf8mb4', '', $schema->dsn), 'app', 'secret']];
    foreach ($logins as $login) {
        array_map((new SelectCache\Database(...$login, options: ['persistent' => true]))->query(...), $statements);
        array_map((new PDO(...$login))->query(...), $statements);
    }
});
$sent = $schema->sql(<<<'SQL'
    SELECT argument FROM mysql.general_log WHERE thread_id <> CONNECTION_ID() AND command_type = 'Query'
    SQL);
$own = array_unique(array_diff(array_column($sent, 'argument'), $statements));

// It judges a statement without its strings and comments, but for those that begin with /*!.
foreach ($own as $sql) {
    $text = trim(preg_replace(['~/\*!\d*(.*?)\*/~s', '~/\*.*?\*/~s', "~'.*?'~"], ['$1', '', '?'], $sql));
    $objection = match (true) {
        (bool) preg_match("/^SET (?!NAMES [?]|ROLE NONE$)/", $text) => 'a SET that it cannot parse',
        str_contains($text, '@') && !preg_match('/^SELECT @@version [^,]*$/', $text) => 'a variable',
        (bool) preg_match('/^SHOW WARNINGS./', $text) => 'warnings of any server',
        default => null,
    };
    $objection === null || print "$objection: $sql\n";
}
show('at least 12 kinds of statement', count($own) >= 12);
?>
--EXPECT--
at least 12 kinds of statement: true
