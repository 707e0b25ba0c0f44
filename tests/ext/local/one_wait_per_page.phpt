--TEST--
A warm page waits on the network once, opens no connection, and still sees every write
--SKIPIF--
<?php
require __DIR__ . '/../../../harness/autoload.php';
echo Harness\Programs::fpm() ? '' : 'skip this PHP has no PHP-FPM';
?>
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{PhpProcess, Scratch, Wait, WebServer};
use Tests\Fixture;

use function SelectCache\stats;
use function Tests\{show, warm};

use const Tests\{READ, WRITE};

$schema = Fixture::schema();
$web = WebServer::start(ini: ['selectcache.clock_reuse_ms' => 10000]);
$web->script('page.php', <<<'PHP'
    $db = new SelectCache\Database(...$_POST['login']);
    $qty = fn () => $db->query('SELECT qty FROM item WHERE id = 1')[0]['qty'];
    $seen = [$qty()];
    for ($id = 1; $id <= 14; $id++) {
        $db->query('SELECT * FROM item WHERE id = ?', [$id]);
        $db->query('SELECT * FROM shelf WHERE id = ?', [$id]);
    }
    if (isset($_POST['outside'])) {
        touch("$_POST[outside].waiting");
        while (!file_exists("$_POST[outside].done")) {
            usleep(1000);
        }
        $seen[] = $qty();
    }
    if (isset($_POST['sql'])) {
        $db->execute($_POST['sql']);
    }
    $seen[] = $qty();
    echo json_encode(['qty' => $seen] + array_intersect_key(SelectCache\stats(), ['local_hits' => 0, 'waits' => 0]));
    PHP);
$page = fn (array $form = []) => $web->post('/page.php', ['login' => $schema->login()] + $form)->json();

Wait::until(fn () => $page()['local_hits'] === 30);
show('connections', $schema->server->connectionsDuring(fn () => show('warm', $page())));

$db = $schema->database();
$db->execute(WRITE);
show('after a write', $page()['qty']);
show('after its own write', $page(['sql' => 'UPDATE item SET qty = 7 WHERE id = 1'])['qty']);

// Once a page has heard from the database, it may know of a write, and must not go back to before it.
$signal = Scratch::folder() . '/write';
$browser = PhpProcess::withoutExtension();
$browser->begin('return Harness\Response::fetch($url, $form)->json()["qty"]', [
    'url' => "$web->url/page.php",
    'form' => ['login' => $schema->login(), 'outside' => $signal, 'sql' => 'SELECT qty FROM item FOR UPDATE'],
]);
Wait::until(fn () => file_exists("$signal.waiting"));
$db->execute('UPDATE item SET qty = 8');
touch("$signal.done");
[$before, , $after] = $browser->finish();
show('a write in mid-page', $before, $after);

warm(fn () => $db->query(READ));
$waits = fn (callable $work) => -stats()['waits'] + ($work() ? stats()['waits'] : 0);
show('a script reuses no clocks', $waits(fn () => [$db->query(READ), $db->query(READ)]));
// A write that happens to be slow waits for its tick too.
show('a quick write waits once', min(array_map(fn () => $waits(fn () => [$db->execute(WRITE)]), range(1, 20))));

$other = PhpProcess::start();
$other->run('$db = new SelectCache\Database(...$login)', ['login' => $schema->login()]);
$other->run('$db->query("SELECT id FROM shelf")'); // now it has the table's record
$db->query('SELECT label FROM shelf');
show('a hit from a server', $other->run(<<<'PHP'
    $waits = SelectCache\stats()['waits'];
    $db->query('SELECT label FROM shelf');
    return [SelectCache\lastQuery()->outcome, SelectCache\stats()['waits'] - $waits];
    PHP));
?>
--EXPECT--
warm: {"qty":[5,5],"local_hits":30,"waits":1}
connections: 0
after a write: [6,6]
after its own write: [6,7]
a write in mid-page: 7 8
a script reuses no clocks: 2
a quick write waits once: 1
a hit from a server: ["hit",1]
