--TEST--
With defer_connect, FPM serves pages of hits with no connection, and while the database is down or hangs
--EXTENSIONS--
mysqli
pdo_mysql
--SKIPIF--
<?php

require __DIR__ . '/../../harness/autoload.php';

echo Harness\Programs::fpm() === null ? 'skip this PHP has no FPM' : '';
?>
--INI--
selectcache.mysqlnd=all
selectcache.defer_connect=1
--FILE--
<?php

require __DIR__ . '/door.inc';

use Harness\{DatabaseServer, Time, WebServer};

use function Tests\{awaitHit, show};

Time::control();
$server = DatabaseServer::start();
$schema = items(server: $server);
$web = WebServer::start(ini: ['display_errors' => 1, 'mysqlnd.net_read_timeout' => 20], workers: 3);
$web->script('index.php', sprintf(<<<'PHP'
    [$dsn, $user, $password] = %s;
    $password .= $_GET['typo'] ?? '';
    $sql = 'SELECT qty FROM item WHERE id = ? AND "a\'" = ?';
    try {
        $step = 'connect';
        $link = match ($_GET['by']) {
            'PDO' => new PDO($dsn, $user, $password),
            'native PDO' => new PDO($dsn, $user, $password, [PDO::ATTR_EMULATE_PREPARES => false]),
            'persistent PDO' => new PDO($dsn, $user, $password, [PDO::ATTR_PERSISTENT => true]),
            'PDO with settings' => new PDO($dsn, $user, $password, [PDO::MYSQL_ATTR_INIT_COMMAND => 'SET NAMES utf8']),
            'mysqli with settings' => new mysqli('127.0.0.1', $user, $password, port: %2$d),
            'mysqli' => new mysqli('127.0.0.1', $user, $password, 'test', %2$d),
            'persistent mysqli' => new mysqli('p:127.0.0.1', $user, $password, 'test', %2$d),
        };
        $step = 'set';
        if ($_GET['by'] === 'mysqli with settings') {
            $link->set_charset('utf8mb4');
            $link->query('SELECT @@SESSION.sql_mode');
            $link->query("SET SESSION sql_mode = 'NO_ENGINE_SUBSTITUTION'");
            $link->select_db('test');
        }
        $step = 'read';
        $statement = $link->prepare($sql);
        $statement->execute([$_GET['id'], "a'"]);
        echo $link instanceof PDO ? $statement->fetchColumn() : $statement->get_result()->fetch_column();
    } catch (PDOException | mysqli_sql_exception $error) {
        echo "$step: ", $error->errorInfo[1] ?? $error->getCode();
    }
    PHP, var_export($schema->login(), true), $server->port));
$page = fn (string $by, int $id = 1, string $more = '') => $web->get('/?by=' . urlencode($by) . "&id=$id$more")->body;
$each = fn (array $doors, ...$rest) => array_count_values(array_map(fn ($by) => $page($by, ...$rest), $doors));
$doors = ['PDO', 'native PDO', 'mysqli', 'PDO with settings', 'mysqli with settings'];
$all = [...$doors, 'persistent PDO', 'persistent mysqli'];

foreach ($doors as $by) {
    awaitHit($schema, fn () => $page($by));
    $began = hrtime(true);
    $opened = $server->countDuring(function () use ($page, $by, &$pages): void {
        $pages = array_count_values(array_map(fn () => $page($by), range(1, 60)));
    }, 'Connections');
    show("$by: 60 pages, and at most a login a second", $pages, $opened <= ceil((hrtime(true) - $began) / 1e9));
}
show('a wrong password', $each($doors, more: '&typo=1'));
show('a miss', $each($doors, 3));
foreach (range(1, 6) as $_) {
    $each($all); // every worker has the persistent links
}

$server->kill();
show('just down', $each($doors));
Time::advance(3);
show('down', $each($all), $each($all));
show('a miss', $each($all, 2));
show('a wrong password', $each($doors, more: '&typo=1'));

$server->restart();
Time::advance(3);
show('up again', $each($all, 3));
Time::passRepeats();
foreach ($doors as $by) {
    awaitHit($schema, fn () => $page($by));
}

$server->pause();
Time::advance(3);
show('hanging', $page('PDO'));
$server->resume();

$server->sql("ALTER USER $schema->user@'%' IDENTIFIED BY 'another'");
Time::advance(3);
show('a password that was changed', $each($doors));
$server->kill();
show('and then down', $each($doors));
?>
--EXPECT--
PDO: 60 pages, and at most a login a second: {"5":60} true
native PDO: 60 pages, and at most a login a second: {"5":60} true
mysqli: 60 pages, and at most a login a second: {"5":60} true
PDO with settings: 60 pages, and at most a login a second: {"5":60} true
mysqli with settings: 60 pages, and at most a login a second: {"5":60} true
a wrong password: {"connect: 1045":5}
a miss: {"7":5}
just down: {"5":5}
down: {"5":7} {"5":7}
a miss: {"read: 2002":7}
a wrong password: {"connect: 2002":5}
up again: {"7":7}
hanging: "5"
a password that was changed: {"connect: 1045":5}
and then down: {"connect: 2002":5}
