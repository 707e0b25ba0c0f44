--TEST--
A warm page over 200 tables waits once, and once more after a statement; a write of them all ticks each a few times
--SKIPIF--
<?php
require __DIR__ . '/../../../harness/autoload.php';
echo Harness\Programs::fpm() ? '' : 'skip this PHP has no PHP-FPM';
?>
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{Wait, WebServer};
use Tests\Fixture;

use function Tests\show;

const COUNT = 200;

$each = fn (string $sql) => implode(';', array_map(fn ($n) => sprintf($sql, $n), range(1, COUNT)));
$schema = Fixture::schema($each('CREATE TABLE t%d (n INT) ENGINE = MyISAM'));
$web = WebServer::start(ini: ['selectcache.clock_reuse_ms' => 60000]);
$web->script('page.php', <<<'PHP'
    $db = new SelectCache\Database(...$_POST['login']);
    $rows = $others = 0;
    for ($n = 1; $n <= $_POST['count']; $n++) {
        $rows += count($db->query("SELECT n FROM t$n"));
        if ($n == $_POST['uncached']) {
            $others -= SelectCache\stats()['waits'];
            SelectCache\uncached(fn () => $db->query('SELECT n FROM t1'));
            $others += SelectCache\stats()['waits'];
        }
    }
    $stats = SelectCache\stats();
    echo json_encode(['rows' => $rows, 'hits' => $stats['local_hits'], 'waits' => $stats['waits'] - $others]);
    PHP);
$page = fn (int $uncached = 0) =>
    $web->post('/page.php', ['login' => $schema->login(), 'count' => COUNT, 'uncached' => $uncached])->json();

Wait::until(fn () => $page()['hits'] === COUNT);
show('SELECTs', $schema->server->countDuring(fn () => show('warm', $page())));
show('with a read of the database after the first', $page(1));

$db = $schema->database(['multiStatements' => true]);
$received = fn () => Fixture::$servers[0]->stats()['bytes_read'];
$db->execute($each('DELETE FROM t%d'));
$before = $received();
$db->execute($each('INSERT INTO t%d VALUES (1)'));
$perTable = intdiv($received() - $before, COUNT);
show('bytes for each table', $perTable < 1000 ? 'under 1000' : $perTable);
show('rows after the write', $page()['rows']);
?>
--EXPECT--
warm: {"rows":0,"hits":200,"waits":1}
SELECTs: 0
with a read of the database after the first: {"rows":0,"hits":200,"waits":2}
bytes for each table: "under 1000"
rows after the write: 200
