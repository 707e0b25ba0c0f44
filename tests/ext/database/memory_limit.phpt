--TEST--
Running out of memory on a result, cached or not, leaves the connection and the worker usable
--SKIPIF--
<?php
require __DIR__ . '/../../../harness/autoload.php';
echo Harness\Programs::fpm() ? '' : 'skip this PHP has no PHP-FPM';
?>
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\WebServer;
use Tests\Fixture;

use const Tests\READ;

$schema = Fixture::schema(<<<'SQL'
    CREATE TABLE digit (n INT);
    INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
    SQL);
$web = WebServer::start(ini: ['memory_limit' => '8M', 'display_errors' => 0]);
$web->script('page.php', <<<'PHP'
    $db = new SelectCache\Database(...$_POST['login'], options: ['persistent' => true]);
    register_shutdown_function(function () use ($db) {
        ini_set('memory_limit', '-1');
        $outcome = SelectCache\lastQuery()->outcome->value;
        $fatal = strtok(error_get_last()['message'] ?? 'none', ' ');
        echo json_encode([$outcome, $fatal, $db->query('SELECT qty FROM item WHERE id = 1 FOR UPDATE')]);
    });
    try {
        $db->query($_POST['sql']);
    } catch (SelectCache\DatabaseException $error) {
        echo $error->getMessage(), ' ';
    }
    PHP);
$tooMany = 'SELECT a.n FROM digit a, digit b, digit c, digit d, digit e';
$tooLong = "SELECT REPEAT('x', 100000) FROM digit a, digit b";
$justTooLarge = "SELECT REPEAT('x', 600) FROM digit a, digit b, digit c, digit d";
foreach ([$tooMany, $tooMany, $tooLong, $justTooLarge, $justTooLarge, READ] as $sql) {
    echo $web->post('/page.php', ['login' => $schema->login(), 'sql' => $sql])->body, "\n";
}
?>
--EXPECT--
The result does not fit in what is left of memory_limit ["miss","none",[{"qty":5}]]
The result does not fit in what is left of memory_limit ["hit","none",[{"qty":5}]]
The result does not fit in what is left of memory_limit ["miss","none",[{"qty":5}]]
["miss","Allowed",[{"qty":5}]]
["hit","Allowed",[{"qty":5}]]
["miss","none",[{"qty":5}]]
