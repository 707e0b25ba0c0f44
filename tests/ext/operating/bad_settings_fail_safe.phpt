--TEST--
A host with a slip in its php.ini serves no hits, says why, and still invalidates
--EXTENSIONS--
pdo_mysql
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{PhpProcess, Process, Programs, Scratch};
use Tests\Fixture;

use function Tests\{expect, show, warm, write};

use const Tests\READ;

$schema = Fixture::schema();
$db = $schema->database();
[$a, $b] = array_column(Fixture::$servers, 'address');
$script = Scratch::file('host.php', <<<'PHP'
    <?php
    [$login, $read, $write] = json_decode($argv[1]);
    $pdo = new PDO(...$login);
    $db = new SelectCache\Database(...$login);
    $db->query($read);
    $db->query($read);
    $last = SelectCache\lastQuery();
    $pdo->exec($write);
    ob_start();
    (new ReflectionExtension('selectcache'))->info();
    preg_match_all('/^(?:Query cache|PDO.*) => (\w+)/m', ob_get_clean(), $states);
    echo $last->outcome->value, ', ', implode(', ', $states[1]);
    echo $last->outcome->value === 'hit' ? '' : ": $last->reason";
    PHP);

$qty = 10;
$run = function (string $lines) use ($schema, $db, $script, $a, $b, &$qty): string {
    $lines = preg_replace('/^/m', 'selectcache.', "servers = $a,$b\nmysqlnd = all\ntimeout_ms = 5000\n$lines");
    $quiet = "display_errors = 0\nerror_log = /dev/null\nlog_errors = 1\n";
    $ini = Scratch::file('php.ini', $quiet . strtr($lines, ['<A>' => $a, '<B>' => $b]));
    warm(fn () => $db->query(READ));
    $said = Process::run([
        Programs::php(), '-c', $ini, '-d', 'extension=' . Programs::extension(),
        $script, json_encode([$schema->login(), READ, write(++$qty)]),
    ]);
    $isFresh = $db->query(READ)[0]['qty'] === $qty;
    SelectCache\invalidateAll();

    return ($isFresh ? 'invalidates' : 'STALE') . ', ' . strtr($said, [$a => '<A>', $b => '<B>']);
};

$cases = [
    'servers = "<A>, <B>, c:port"',
    'servers = "<A> <B>"',
    'servers = "<A>, <A>, <B>"',
    'servers = <A>;<B>',
    'servers = <A>,<B> ;cache',
    "servers[] = <A>\nservers[] = <B>",
    'clock_servers = "<A>, <B>, /third"',
    "servers = \nclock_servers = <A>,<B>",
    'exclude_tables = carts;item',
    'namespace = "my site"',
    'mysqlnd = on',
    'ttl = 5m',
    'name_space = shop',
];
foreach ($cases as $lines) {
    echo strtr($lines, "\n", '|'), "\n    ", $run($lines), "\n";
}

$quiet = ['display_errors' => 0, 'log_errors' => 1, 'error_log' => '/dev/null'];
$php = PhpProcess::start(['selectcache.ttl' => '5m'] + $quiet);
$php->run('$db = new SelectCache\Database(...$login)', ['login' => $schema->login()]);
$outcome = fn ()
    => $php->run('$db->query($sql); $db->query($sql); return SelectCache\lastQuery()->outcome', ['sql' => READ]);
show('before ini_set() mends it', $outcome());
$php->run('ini_set("selectcache.ttl", "300")');
show('after', $outcome());
show('a bad ini_set()', $php->run('return @ini_set("selectcache.ttl", "5m")'), $outcome());

foreach (['', 'off', 'Off'] as $value) {
    ini_set('selectcache.clock_reuse_ms', '50');
    ini_set('selectcache.clock_reuse_ms', $value);
    ob_start();
    (new ReflectionExtension('selectcache'))->info();
    expect(true, str_contains(ob_get_clean(), 'because selectcache.clock_reuse_ms is 0'), "clock_reuse_ms = $value");
}
?>
--EXPECTF--
servers = "<A>, <B>, c:port"
    invalidates, bypass, inactive, inactive: selectcache.servers is invalid: bad cache server "c:port": %s
servers = "<A> <B>"
    invalidates, bypass, inactive, inactive: selectcache.servers is invalid: bad cache server "<A> <B>": %s
servers = "<A>, <A>, <B>"
    invalidates, bypass, inactive, inactive: selectcache.servers is invalid: cache server "<A>" is listed twice
servers = <A>;<B>
    invalidates, bypass, inactive, inactive: selectcache.servers is invalid: %s"<A>;<B>": %s commas between servers
servers = <A>,<B> ;cache
    invalidates, hit, active, active
servers[] = <A>|servers[] = <B>
    invalidates, hit, active, active
clock_servers = "<A>, <B>, /third"
    invalidates, bypass, inactive, inactive: selectcache.clock_servers is invalid: at most 2 %s, not 3
servers = |clock_servers = <A>,<B>
    invalidates, bypass, inactive, inactive: selectcache.clock_servers is set, but selectcache.servers is not
exclude_tables = carts;item
    invalidates, bypass, inactive, inactive: selectcache.exclude_tables is invalid: "carts;item" must be like %s
namespace = "my site"
    invalidates, bypass, inactive, inactive: selectcache.namespace is invalid: a namespace is %s
mysqlnd = on
    invalidates, bypass, inactive, inactive: selectcache.mysqlnd is invalid: it must be off, marked or all
ttl = 5m
    invalidates, bypass, inactive, inactive: selectcache.ttl is invalid: "5m" is not a whole number from 1 to 2592000
name_space = shop
    invalidates, bypass, inactive, inactive: selectcache.name_space is invalid: there is no such setting
before ini_set() mends it: "bypass"
after: "hit"
a bad ini_set(): false "hit"
