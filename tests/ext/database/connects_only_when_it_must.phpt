--TEST--
Hits open a connection only to ask which server answers, and a statement is one round trip
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\PhpProcess;
use SelectCache\Database;
use Tests\Fixture;

use function Tests\show;

use const Tests\READ;

$schema = Fixture::schema();
$page = <<<'PHP'
    $db = new SelectCache\Database(...$login);
    return [
        $db->query('SELECT id FROM shelf WHERE label IN (?)', [['north', "O'Brien\\é"]]),
        $db->query('SELECT SQL_CALC_FOUND_ROWS id FROM item ORDER BY id LIMIT ?', [1]),
        $db->query('SELECT FOUND_ROWS() AS total'),
        $db->inTransaction(),
    ];
    PHP;
$render = fn (PhpProcess $worker) => fn () => show('page', $worker->run($page, ['login' => $schema->login()]));
[$first, $second] = [PhpProcess::start(), PhpProcess::start()];
show('connections', $schema->server->countDuring($render($first), 'Connections'));
foreach ([$first, $second] as $worker) {
    show('other connections', $schema->server->connectionsDuring($render($worker)));
}

$db = $schema->database();
$db->query(READ);
$db->execute('DELETE FROM item WHERE id = 0');
show('sent', $schema->server->commandsDuring(function () use ($db) {
    $db->execute('UPDATE item SET qty = :qty WHERE id IN (:ids)', ['qty' => 1.5, 'ids' => [1, 2]]);
    $db->query('SELECT id FROM shelf WHERE label = ?', ['east']);
}));

$viaSocket = "mysql:unix_socket={$schema->server->socket};user=$schema->user;password=$schema->password";
show('over a socket', (new Database($viaSocket))->query('SELECT @@character_set_client = @@character_set_server AS a'));
?>
--EXPECT--
page: [[{"id":1}],[{"id":1}],[{"total":3}],false]
connections: 1
page: [[{"id":1}],[{"id":1}],[{"total":3}],false]
other connections: 0
page: [[{"id":1}],[{"id":1}],[{"total":3}],false]
other connections: 0
sent: ["Query UPDATE item SET qty = 1.5e0 WHERE id IN (1,2)","Query SELECT id FROM shelf WHERE label = 'east'"]
over a socket: [{"a":1}]
