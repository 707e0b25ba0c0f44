--TEST--
selectcache top advises on each real reason for a miss, whatever the tables are called, also for a forked worker
--SKIPIF--
<?php
getenv('SELECTCACHE_MEMCACHED') && exit('skip it starts both kinds of server itself');
function_exists('pcntl_fork') || exit('skip pcntl is missing');
?>
--FILE--
<?php
require __DIR__ . '/command.inc';
require __DIR__ . '/../../../cli/autoload.php';

use Harness\{CacheServer, Programs, Scratch, Wait};
use SelectCache\Tool\{Advice, Statistics};
use Tests\Fixture;

use function Tests\{inWorker, logToFile};

logToFile();
$table = str_pad('expired_paused_disagree_', 64, 'x');
$schema = Fixture::schema("CREATE TABLE $table AS SELECT 1 AS n, 1 AS other;");
$schema->server->sql("CREATE USER few_advised IDENTIFIED BY ''");
$schema->server->sql("CREATE VIEW $schema->name.stock AS SELECT qty FROM $schema->name.item");
$schema->server->sql("GRANT SELECT ON $schema->name.* TO few_advised");

$try = function (string $case, string $code, array $ini = [], ?array $login = null) use ($schema, $table) {
    ini_set('selectcache.namespace', md5($case));
    $prelude = "\$read = fn () => \$db->query('SELECT n FROM $table');"
        . "\$write = fn (\$name = 'other') => \$db->execute(\"UPDATE $table SET \$name = \$name + 1\");";
    inWorker($login ?? $schema->login(), $prelude . $code, $ini + ['display_errors' => 0]);
    Wait::until(fn () => Statistics::take()->all->reads() > 0, 'the counts');
    $advice = implode('', Advice::onReads(Statistics::take(), cost: 0));
    echo "$case:", preg_replace('/^\d+% of reads(.*?)( That could save up to .*)?$/', '$1', $advice), "\n";
};
$churn = 'for ($i = 0; $i < 5; $i++) { $read(); $write(); }';

$try('rows that changed', str_replace('write()', 'write("n")', $churn), ['selectcache.invalidation' => 'tables']);
$try('tables', $churn, ['selectcache.invalidation' => 'tables']);
$try('everything', 'for ($i = 0; $i < 5; $i++) { $read(); SelectCache\invalidateAll(); }');
$try('mostly in transactions', '$db->transaction(fn () => [$read(), $read(), $read()]); $read();');
$try('marked', '(new PDO(...$login))->query("SELECT qty FROM item");', ['selectcache.mysqlnd' => 'marked']);
$try('unique', 'for ($i = 0; $i < 600; $i++) { $db->query("SELECT qty FROM item WHERE id = $i"); }');
$try('grant', '$db->query("SELECT qty FROM stock");', login: [$schema->dsn, 'few_advised', '']);
$try('pause', 'SelectCache\Hosts::setPaused(true); $read();');
$try('follower', '$read();', ['selectcache.require_follower' => 1]);
$try('setting', '$read();', ['selectcache.ttl' => '5m']);
$try('a child', <<<'PHP'
    $write();
    if (pcntl_fork() === 0) {
        $db->query('SELECT NOW(), qty FROM item');
        SelectCache\beginRequest();
        posix_kill(getmypid(), SIGKILL);
    }
    pcntl_wait($status);
    PHP);
$stock = CacheServer::start(program: Programs::installed('memcached'));
ini_set('selectcache.servers', $stock->address);
$try('stock memcached', $churn);
ini_set('selectcache.clock_servers', $stock->address);
ini_set('selectcache.servers', '127.0.0.1:' . Scratch::port());
$try('a dead server', '$read();');
$schema->server->sql('DROP USER few_advised');
?>
--EXPECT--
rows that changed:
tables: were needlessly invalidated by table: set selectcache.invalidation = rows.
everything: followed DDL, or something that invalidates everything: see the writes in top.
mostly in transactions:
marked: are outside cached(): set selectcache.mysqlnd = all.
unique: never repeat, or read rows that keep changing: if comments vary, set selectcache.ignore_comments = 1.
grant: lack a grant: run selectcache doctor --dsn.
pause: came during a pause: run selectcache resume.
follower: found no follower up to date: check selectcache-follow.
setting: ran on a host with a bad setting: run selectcache doctor on each.
a child: use NOW() or the like: if their rows may be 10 s old, set selectcache.now_ttl = 10.
stock memcached: were needlessly invalidated by table: use selectcached as clock servers.
a dead server: met a fault of the servers: run selectcache doctor.
