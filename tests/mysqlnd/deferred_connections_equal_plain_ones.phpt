--TEST--
Whatever comes first on a deferred connection gives what it does without the extension
--EXTENSIONS--
mysqli
pdo_mysql
pcntl
--INI--
selectcache.mysqlnd=all
selectcache.defer_connect=1
--FILE--
<?php

require __DIR__ . '/deferred.inc';

use Harness\{DatabaseServer, PhpProcess};

use function Tests\{expect, show};

const CONNECT = <<<'PHP'
    $link = mysqli_init();
    $link->options(MYSQLI_SET_CHARSET_NAME, $way['charset'] ?? 'utf8mb4');
    isset($way['ca']) && $link->ssl_set(null, null, $way['ca'], null, null);
    $link->real_connect('127.0.0.1', $user, $password, 'test', $port, flags: $way['flags'] ?? 0);
    PHP;
const AFTERWARDS = <<<'PHP'
    $state = [$link->errno, $link->affected_rows, $link->info, $link->warning_count, $link->insert_id];
    $status = $link->query("SHOW STATUS WHERE Variable_name IN ('Compression', 'Ssl_version')")->fetch_all();
    return [$got, $state, $status, $link->query('SELECT @@character_set_client, DATABASE(), USER()')->fetch_row()];
    PHP;
const FIRSTS = [
    'return [$link->server_info, $link->server_version, $link->host_info, $link->protocol_version];',
    'return [$link->character_set_name(), bin2hex($link->real_escape_string("\xbf\x5c\'\n"))];',
    'return $link->thread_id == $link->query("SELECT CONNECTION_ID()")->fetch_column();',
    'return $link->query("SELECT qty FROM item WHERE id = 1")->fetch_all();',
    'return $link->query("SELECT LENGTH(\'" . str_repeat("x", 9000) . "\'), RAND() < 2")->fetch_row();',
    'return $link->execute_query("SELECT qty, RAND() < 2 FROM item WHERE id = ?", [3])->fetch_row();',
    'return $link->execute_query("SELECT qty FROM item WHERE id = ?", [3])->fetch_row();',
    '$s = $link->prepare("SELECT CONCAT(?, qty) FROM item"); $n = null; $s->bind_param("b", $n);
        $s->send_long_data(0, "long"); $s->execute(); return $s->get_result()->fetch_all();',
    'return $link->query("UPDATE shelf SET label = label");',
    'return $link->query("SELECT nothing FROM item");',
    'return $link->ping();',
    'return str_starts_with($link->stat(), "Uptime");',
    'return $link->select_db("mysql");',
    'return $link->select_db("nowhere");',
    'return [$link->set_charset("latin1"), $link->character_set_name()];',
    'return $link->change_user($user, $password, "mysql");',
    'return [$link->begin_transaction(), $link->query("DELETE FROM item"), $link->rollback()];',
    '$link->multi_query("SELECT 1; SELECT 2");
        do { $all[] = $link->store_result()->fetch_row(); } while ($link->next_result()); return $all;',
    '$link->query("SELECT qty FROM item WHERE id = 1", MYSQLI_ASYNC); $read = $failed = $refused = [$link];
        return [mysqli_poll($read, $failed, $refused, 60), $link->reap_async_query()->fetch_row()];',
    '$busy = new mysqli("127.0.0.1", $user, $password, "test", $port); $busy->query("SELECT 1", MYSQLI_ASYNC);
        $read = $failed = [$link, $busy]; $refused = [];
        return [mysqli_poll($read, $failed, $refused, 60), $refused === [$link]];',
    '$rows = $link->query("SELECT id FROM shelf", MYSQLI_USE_RESULT);
        return [$rows->fetch_row(), $link->thread_id > 0, $rows->fetch_all()];',
    'return $link->real_connect("127.0.0.1", $user, $password, "mysql", $port);',
];

$server = DatabaseServer::start(tls: true, options: ['--connect-timeout=300']);
$schema = items(server: $server);
$plain = PhpProcess::withoutExtension();
$ways = [
    [],
    ['charset' => 'gbk', 'flags' => MYSQLI_CLIENT_COMPRESS],
    ['ca' => $server->caFile, 'flags' => MYSQLI_CLIENT_COMPRESS | MYSQLI_CLIENT_SSL_DONT_VERIFY_SERVER_CERT],
];
$cases = 0;
foreach ($ways as $way) {
    $variables = ['user' => $schema->user, 'password' => $schema->password, 'port' => $server->port, 'way' => $way];
    extract($variables);
    foreach (FIRSTS as $first) {
        $code = 'try { $got = (function () use ($link, $user, $password, $port) { ' . $first . ' })(); }
            catch (mysqli_sql_exception $error) { $got = $error->getMessage(); }' . AFTERWARDS;
        $expected = $plain->run(CONNECT . $code, $variables);
        foreach (['cold', 'warm'] as $round) {
            $link = deferred(function () use ($user, $password, $port, $way) {
                return eval(CONNECT . 'return $link;');
            });
            expect($expected, eval($code), "$round: $first");
            $cases++;
        }
    }
}
show('cases', $cases);

$unused = [deferred($schema->mysqli(...)), deferred($schema->pdo(...))];
show('connections to close two', $server->countDuring(function () use (&$unused): void {
    $unused[0]->close();
    $unused = null;
}, 'Connections'));

$init = [PDO::MYSQL_ATTR_INIT_COMMAND => 'SET @made = 1, NAMES latin1'];
show('init command', value($schema->pdo($init), 'SELECT CONCAT(@made, @@character_set_client)'));
show('a bad one', failure(fn () => $schema->pdo([PDO::MYSQL_ATTR_INIT_COMMAND => 'SET NAMES nothing'])));

$link = deferred($schema->mysqli(...));
[$ours, $theirs] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
if (($child = pcntl_fork()) === 0) {
    fwrite($theirs, value($link, 'SELECT CONNECTION_ID()') . "\n");
    $link->close();
    posix_kill(getmypid(), SIGKILL);
}
$childs = (int) fgets($ours);
pcntl_waitpid($child, $status);
show('a child logs in for itself', $childs > 0, value($link, 'SELECT CONNECTION_ID()') > $childs);
?>
--EXPECT--
cases: 132
connections to close two: 0
init command: "1latin1"
a bad one: 1115
a child logs in for itself: true true
