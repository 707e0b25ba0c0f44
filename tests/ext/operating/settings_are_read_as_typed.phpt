--TEST--
A setting has the value that was typed, or a message says what to type, wherever it is written
--SKIPIF--
<?php
require __DIR__ . '/../../../harness/autoload.php';
echo Harness\Programs::fpm() ? '' : 'skip this PHP has no PHP-FPM';
?>
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, Process, Programs, Scratch, WebServer};

use function Tests\{expect, show};

$names = array_combine(['<A>', '<B>', '<C>'], array_column(CacheServer::cluster(3), 'address'));
$names['<DIR>'] = Scratch::folder();
$web = WebServer::start(ini: ['display_startup_errors' => 0, 'selectcache.timeout_ms' => 5000]);
$web->script('index.php', <<<'PHP'
    ob_start();
    (new ReflectionExtension('selectcache'))->info();
    $info = html_entity_decode(strip_tags(str_replace(' </td><td class="v">', ' => ', ob_get_clean())));
    preg_match_all('/^(Query cache|Clock \w+) => (.*?) ?$/m', $info, $rows);
    echo "\n", json_encode(array_combine($rows[1], $rows[2]) + ini_get_all('selectcache', false));
    PHP);

$php = function (array $arguments, array $environment = []) use ($web): string {
    $quiet = ['display_errors' => 0, 'error_log' => '/dev/null', 'extension' => Programs::extension()];
    $command = [Programs::php(), ...Programs::phpArguments($quiet, false), ...$arguments, "$web->root/index.php"];

    return Process::run($command, $environment + ['WORD' => 'from|env']);
};
$base = strtr("selectcache.timeout_ms = 5000\nselectcache.servers = <B>\n", $names);
// A line that PHP's parser gives up on must not take the next one with it.
$file = fn (string $line) => "{$base}selectcache.$line\nselectcache.server_timing = 1\n";
$places = [
    'php.ini' => fn (string $line) => $php(['-c', Scratch::file('php.ini', $file($line))]),
    'conf.d' => fn (string $line) => $php(
        ['-c', Scratch::file('php.ini', "selectcache.secret = earlier|one\n")],
        ['PHP_INI_SCAN_DIR' => ':' . dirname(Scratch::file('site.ini', $file($line)))],
    ),
    '-d' => fn (string $line) => $php([
        '-c', Scratch::file('php.ini', "{$base}selectcache.secret = earlier|one\n"),
        '-d', 'selectcache.' . str_replace(' = ', '=', $line), '-d', 'selectcache.server_timing=1',
    ]),
    'a pool' => function (string $line) use ($web): string {
        $web->fpm->configure(preg_replace('/^(\w+)/m', 'php_admin_value[selectcache.$1]', "$line\nserver_timing = 1"));

        return $web->get('/')->body;
    },
];

/** A line, and what comes of it in a file and in a pool: the value of a row, or words of the fault. */
// The comments in lists of servers hold only this test's own addresses, in case one is taken for a server.
$quotes = 'in double quotes';
$cases = [
    ['servers = "<A>" # <C>', ['Clock servers' => '<A>'], true],
    ['servers = "<A>" #<C>', ['Clock servers' => '<A>'], true],
    ['servers = <A> # <C>', ['Clock servers' => '<A>']],
    ['servers = "<A>" // <C>', ['Clock servers' => '<A>'], true],
    ['servers = <A>, <C> # (<B>)!', ['Clock servers' => '<A>, <C>']],
    ['servers = "<A>", "<C>" # <B>\'', ['Clock servers' => '<A>, <C>']],
    ["servers = \"<A>, # <B>\n <C> # <B>\"", ['Clock servers' => '<A>, <C>']],
    ["servers[] = <A> # <B>\nselectcache.servers[] = <C>", ['Clock servers' => '<A>, <C>']],
    ['servers = <A>;<C> ; <B>', 'commas between servers'],
    ['servers: <A>', 'needs "="'],
    ['secret abc', 'selectcache.secret is invalid: it needs "="'],
    ['secret = abc|def', ['secret' => 'abc|def'], $quotes],
    ['secret = a&b^c', ['secret' => 'a&b^c'], $quotes],
    ['secret = a~b!c(d)', ['secret' => 'a~b!c(d)']],
    ['secret = YWJj/+ZA==', ['secret' => 'YWJj/+ZA==']],
    ['secret = ab;cd', ['secret' => 'ab;cd']],
    ['secret = ab#cd$', ['secret' => 'ab#cd$']],
    ["secret = it's", ['secret' => "it's"]],
    ['secret = E_ALL', ['secret' => 'E_ALL'], $quotes],
    ['secret = abc ; why', ['secret' => 'abc'], true],
    ['secret = "a # \"b\"; c" # why', ['secret' => 'a # "b"; c']],
    ["secret = 'a|b'", ['secret' => 'a|b'], true],
    ['secret = "${WORD}" # why', ['secret' => 'from|env']],
    ['secret = none', ['secret' => ''], true],
    ['secret = yes', 'long random string', 'long random string'],
    ['credentials = php:a|b!', ['credentials' => 'php:a|b!', 'Query cache' => null]],
    ['credentials = a|b', 'user:password', $quotes],
    ['log = On', 'name of a file', 'name of a file'],
    ['log = Off', ['log' => ''], true],
    ['log = <DIR>/a(1)#2.log', ['log' => '<DIR>/a(1)#2.log']],
    ['log = statements.log', ['log' => 'statements.log'], 'absolute'],
    ['tls_ca = yes', 'name of a file', 'name of a file'],
    ['local_size = 16MB', [], true],
    ['local_size = 512 kib', []],
    ['local_size = Off', []],
    ['local_size = 16', 'such as 16M', 'such as 16M'],
    ['clock_reuse_ms = 70ms # why', ['Clock reuse' => '70 ms'], true],
    ['clock_reuse_ms = 70;why', ['Clock reuse' => '70 ms']],
    ['clock_reuse_ms = 1s', 'whole number'],
    ['clock_reuse_ms = On', 'whole number'],
    ['verify = On', [], true],
    ['ttl = 60 s', []],
    ['ttl = 60ms', 'whole number'],
    ['now_ttl = Off', [], true],
    ['transactions = On # or off', []],
    ['mysqlnd = all # why', [], true],
    ['namespace = "shop" # why', [], true],
    ['namespace = no', $quotes, $quotes],
    ['exclude_tables = carts|sessions', 'commas between tables', 'commas between tables'],
    ['exclude_tables = "carts, `a#b`" # why', ['exclude_tables' => 'carts, `a#b`']],
];

$runs = 0;
foreach ($cases as $case) {
    foreach ($places as $place => $run) {
        $expected = $place !== 'a pool' || ($case[2] ?? null) === true ? $case[1] : $case[2] ?? null;
        if ($expected === null) {
            continue;
        }
        $runs++;
        $output = $run(strtr($case[0], $names));
        $state = json_decode(strrchr($output, "\n"), true);
        $rows = is_array($expected) ? $expected + ['Query cache' => 'active', 'server_timing' => '1'] : [];
        foreach (array_filter($rows, is_string(...)) as $row => $value) {
            expect(strtr($value, $names), $state[$row] ?? $state["selectcache.$row"], "$place: $case[0]: $row");
        }
        if (is_string($expected) && !str_contains($state['Query cache'], $expected)) {
            echo "$place: $case[0]: {$state['Query cache']}\n";
        }
    }
}
show('runs', $runs);

$secret = fn (string $lines) => json_decode($php(
    ['-c', Scratch::file('php.ini', "{$base}selectcache.secret = earlier\n")],
    ['PHP_INI_SCAN_DIR' => ':' . dirname(Scratch::file('site.ini', $lines))],
), true)['selectcache.secret'];
show('before a section', $secret("selectcache.secret = a|b\n[HOST=other.example]\nselectcache.secret = c|d\n"));
show('from an editor on Windows', $secret("\u{FEFF}selectcache.secret = a|b\r\n"));
show('built on itself', $secret("selectcache.secret = \"\${selectcache.secret}, later\"\n"));
?>
--EXPECT--
runs: 174
before a section: "a|b"
from an editor on Windows: "a|b"
built on itself: "earlier, later"
