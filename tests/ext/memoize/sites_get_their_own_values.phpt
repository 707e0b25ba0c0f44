--TEST--
Sites that memoize one key get their own values, also in one worker that keeps persistent links
--SKIPIF--
<?php require __DIR__ . '/../../../harness/autoload.php';
echo Harness\Programs::fpm() === null ? 'skip PHP-FPM is not installed' : '' ?>
--INI--
selectcache.mysqlnd=marked
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\WebServer;
use Tests\Fixture;

use function Tests\show;

$logins = [];
foreach (['one', 'two'] as $name) {
    $logins[$name] = Fixture::schema("UPDATE shelf SET label = '$name';", $name)->login();
}
$web = WebServer::start();
$page = '$logins = ' . var_export($logins, true) . <<<'PHP'
    ;
    ini_set('selectcache.secret', $_GET['secret'] ?? '');
    [$dsn, $user, $password] = $logins[$_GET['site'] ?? 'one'];
    parse_str(strtr(substr($dsn, 6), ';', '&'), $at);
    $db = match ($_GET['door'] ?? '') {
        '' => null,
        'PDO' => new PDO($dsn, $user, $password, [PDO::ATTR_PERSISTENT => true]),
        'mysqli' => new mysqli("p:$at[host]", $user, $password, $at['dbname'], $at['port']),
        'Database' => new SelectCache\Database($dsn, $user, $password, ['persistent' => true]),
    };
    $read = fn () => current([...$db->query('SELECT label FROM shelf')][0]);
    echo SelectCache\memoize("menu $_GET[door]", $db ? $read : fn () => $_GET['value']), ' ';
    echo SelectCache\lastMemo()->outcome->value;
    PHP;
$web->script('a.php', $page);
$web->script('b.php', $page);
$get = fn (string $path, string $host = 'shop.test') => $web->get($path, ["Host: $host"])->body;

show('one site', $get('/a.php?door&value=first'), $get('/a.php?door&value=again'));
show('another file', $get('/b.php?door&value=file'), $get('/b.php?door&value=again'));
show('another host', ...array_map(fn ($value) => $get("/a.php?door&value=$value", 'blog.test'), ['host', 'again']));
show('another secret', ...array_map(fn ($secret) => $get("/a.php?door&value=$secret&secret=$secret"), ['x', 'y']));
foreach (['PDO', 'mysqli', 'Database'] as $door) {
    show($door, ...array_map(fn ($site) => $get("/a.php?door=$door&site=$site"), ['one', 'two', 'one', 'two']));
}
?>
--EXPECT--
one site: "first miss" "first hit"
another file: "file miss" "file hit"
another host: "host miss" "host hit"
another secret: "x miss" "y miss"
PDO: "one miss" "two miss" "one hit" "two hit"
mysqli: "one miss" "two miss" "one hit" "two hit"
Database: "one miss" "two miss" "one hit" "two hit"
