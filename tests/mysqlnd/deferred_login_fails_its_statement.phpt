--TEST--
A late login that fails gives its own error to what needed it, and is tried again
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
selectcache.defer_connect=1
selectcache.transactions=1
--FILE--
<?php

require __DIR__ . '/deferred.inc';

use Harness\{DatabaseServer, Time};

use function Tests\{expect, logToFile, show, warm};

Time::control();
logToFile();
$server = DatabaseServer::start();
$schema = items(server: $server);
$server->sql("CREATE USER visitor IDENTIFIED BY 'right'; GRANT ALL ON test.* TO visitor");
$mysqli = fn () => new mysqli('127.0.0.1', 'visitor', 'right', 'test', $server->port);
$pdo = fn (array $options = []) => new PDO($schema->dsn, 'visitor', 'right', $options);
$native = fn () => $pdo(NATIVE);
$errorOf = function (callable $work): ?array {
    try {
        $work();
    } catch (PDOException $error) {
        return $error->errorInfo;
    } catch (mysqli_sql_exception $error) {
        return [$error->getSqlState(), $error->getCode(), $error->getMessage()];
    }

    return null;
};

$needs = [
    'query' => [$mysqli, fn ($link) => $link->query('SELECT RAND()')],
    'write' => [$mysqli, fn ($link) => $link->query('UPDATE shelf SET label = "east"')],
    'prepare' => [$mysqli, fn ($link) => $link->prepare('DELETE FROM shelf WHERE id = ?')],
    'ping' => [$mysqli, fn ($link) => $link->ping()],
    'change_user' => [$mysqli, fn ($link) => $link->change_user('visitor', 'right', 'test')],
    'select_db' => [$mysqli, fn ($link) => SelectCache\uncached(fn () => $link->select_db('information_schema'))],
    'async' => [$mysqli, fn ($link) => $link->query('SELECT 1', MYSQLI_ASYNC) && $link->reap_async_query()],
    'exec' => [$pdo, fn ($link) => $link->exec('DO 1')],
    'begin' => [$pdo, fn ($link) => SelectCache\uncached(fn () => $link->beginTransaction() && $link->commit())],
    'execute' => [$native, fn ($link) => $link->prepare('SELECT qty FROM item WHERE id = ?')->execute([rand()])],
];
foreach ($needs as $name => [$connect, $need]) {
    $need($connect());
    $link = deferred($connect);
    $server->sql("ALTER USER visitor IDENTIFIED BY 'other'");
    $got = $errorOf(fn () => $need($link));
    expect($errorOf(fn () => new PDO($schema->dsn, 'visitor', 'never right')), $got, $name);
    $server->sql("ALTER USER visitor IDENTIFIED BY 'right'");
    show($name, $got[1], $errorOf(fn () => $need($link)));
}

// Both are answered at once on a connection that is open.
$begin = fn (PDO $link) => $link->beginTransaction() && $link->exec('DO 1') === 0 && $link->rollBack();
$set = function () use ($pdo) {
    $link = $pdo();
    $link->exec("SET time_zone = '+02:00'");

    return $link;
};
foreach (range(1, 3) as $_) {
    $link = $set();
    value($link);
    $begin($link);
}
$link = deferred(function () use ($set) {
    value($link = $set());

    return $link;
});
$server->sql("ALTER USER visitor IDENTIFIED BY 'other'");
show('after a setting and a hit', failure(fn () => $begin($link)), failure(fn () => $link->exec('DO 1')));
$server->sql("ALTER USER visitor IDENTIFIED BY 'right'");
show('the setting is kept', value($link, 'SELECT @@time_zone'), $begin($link));

$link = deferred($mysqli);
$quiet = deferred(fn () => $pdo([PDO::ATTR_ERRMODE => PDO::ERRMODE_SILENT]));
$server->sql("ALTER USER visitor IDENTIFIED BY 'other'");
mysqli_report(MYSQLI_REPORT_OFF);
show('without exceptions', $link->query('DO 1'), $link->errno, $quiet->exec('DO 1'), $quiet->errorInfo()[1]);
show('thread id', $link->thread_id);
mysqli_report(MYSQLI_REPORT_ERROR | MYSQLI_REPORT_STRICT);
$server->sql("ALTER USER visitor IDENTIFIED BY 'right'");

// The flag comes only with the reply to a statement here, and so it must with a hit.
$server->sql("SET GLOBAL init_connect = 'SET sql_mode = \"NO_BACKSLASH_ESCAPES\"'");
Time::advance(2);
warm(fn () => value($mysqli()));
$link = deferred($mysqli);
show('escaped after init_connect and a hit', value($link), $link->real_escape_string("'"));
$server->sql("SET GLOBAL init_connect = ''");
Time::advance(2);

[$escaped, $unused] = [deferred($pdo), deferred($pdo)];
$sql = 'SELECT RAND() < 2, ' . $escaped->quote("', 2 -- ");
$server->sql("SET GLOBAL sql_mode = 'NO_BACKSLASH_ESCAPES'");
show('escaped for other defaults', failure(fn () => $escaped->query($sql)));
show('nothing escaped yet', value($unused, 'SELECT RAND() < 2'), $unused->quote("'"));
show('connections after that change', $server->countDuring(fn () => [$pdo(), $pdo(), $pdo()], 'Connections'));
Time::advance(61);
show('a minute later', deferred($pdo)->quote("'"));
?>
--EXPECT--
query: 1045 null
write: 1045 null
prepare: 1045 null
ping: 1045 null
change_user: 1045 null
select_db: 1045 null
async: 1045 null
exec: 1045 null
begin: 1045 null
execute: 1045 null
after a setting and a hit: 1045 1045
the setting is kept: "+02:00" true
without exceptions: false 1045 false 1045
thread id: 0
escaped after init_connect and a hit: "5" "''"
escaped for other defaults: 2006
nothing escaped yet: 1 "''''"
connections after that change: 3
a minute later: "''''"
