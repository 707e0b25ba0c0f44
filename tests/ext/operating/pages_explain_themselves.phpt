--TEST--
top, status, metrics and doctor give the share of pages answered, the causes for the rest, and the line that would help
--FILE--
<?php
require __DIR__ . '/command.inc';

use Harness\{Process, Programs, Scratch, Time, Wait, WebServer};
use SelectCache\Hosts;
use Tests\Fixture;

use function Tests\{command, metrics, show};

Time::control();
$schema = Fixture::schema();
$grep = fn (string $pattern, array $result) => print preg_replace("/^(?!$pattern).*\n/m", '', $result[1]);

/** The last request comes late enough for the worker to report. */
$visit = function (string $case, string $code, array $requests, array $ini = []) use ($schema, $grep) {
    echo "-- $case\n";
    ini_set('selectcache.namespace', md5($case));
    $ini += ['selectcache.pages' => 1, 'selectcache.mysqlnd' => 'all'];
    $web = WebServer::start(ini: $ini, environment: ['LOGIN' => json_encode($schema->login())]);
    $web->script('page.php', '$login = json_decode(getenv("LOGIN")); $page = SelectCache\cachePage();' . $code);
    foreach ($requests as $number => [$query, $headers]) {
        $number === count($requests) - 1 && Time::advance(3);
        $web->get("/page.php$query", $headers);
    }
    Wait::until(fn () => metrics()['requests'] === count($requests), 'the counts');
    $grep('Pages|Advice +(\d+% of pages|The host)', command(['status']));
};
$plain = fn (int $count) => array_fill(0, $count, ['', []]);

$visit('off', 'echo 1;', $plain(4), ['selectcache.pages' => 0]);
$grep('warning  The page| +100% of pages', command(['doctor']));

$german = ['', ['Cookie: lang=secret-de']];
$visit('split', 'usleep(50_000); echo $_COOKIE["lang"] ?? "";', [...$plain(5), ...array_fill(0, 5, $german)]);
$grep('Net| +\d+% of pages', command(['status']));
$grep(' +\d+ +\d+%  the request', command(['top']));
$grep('ok +The page', command(['doctor']));
$grep('selectcache_page_\w+_ratio', command(['metrics']));
show('values', str_contains(json_encode(Hosts::summaries()), 'secret'));

$now = '$pdo = new PDO(...$login); $read = fn () => $pdo->query("SELECT NOW() FROM item")->fetchAll();';
$visit('time', $now . '$read();', $plain(4));
$memoized = $now . 'SelectCache\memoize("now", $read);';
$visit('memoized time', $memoized, $plain(4));
$visit('memoized time, as advised', $memoized, $plain(4), ['selectcache.now_ttl' => 10]);
$clean = 'class Boot { static function clean() { $_SERVER = array_map("strval", $_SERVER); } } Boot::clean();';
$visit('whole', $clean, $plain(4));
$grep('# Advice', command(['metrics']));

// Visitors choose the names here.
$names = array_map(fn ($number) => ["?name=%1B[2J%09%FF$number", []], range(1, 40));
$visit('made-up names', '$page->cancel($_GET["name"]);', $names);
$report = command(['top'])[1];
$causes = array_map(fn ($one) => substr_count($one['text'], "\nrefused"), Hosts::summaries());
show('bounded and plain', max($causes) <= 17, str_contains($report, "\e"), (bool) preg_match('//u', $report));
echo preg_replace('/^(?!.*cancelled: \.\.\.).*\n/m', '', $report);
$file = Scratch::file('metrics', command(['metrics'])[1]);
echo Process::run(['sh', '-c', '"$0" check metrics <"$1" && echo valid', Programs::installed('promtool'), $file]);

$addresses = array_map(fn ($number) => ["?page=$number", []], range(1, 24));
$large = 'for ($i = 0; $i < 4000; $i++) { echo md5("$i", true); }';
$visit('a small tier', $large, $addresses, ['selectcache.shared_size' => '1M']);
?>
--EXPECTF--
-- off
Pages    4, 0% hits. Stored: 0
Advice   100% of pages found the page cache off: set selectcache.pages = 1 in %s/php.ini, and restart PHP.
warning  The page cache answered 0% of 4 pages in the last minute, and stored none. The main cause: %s was not 1 %s
         100% of pages found the page cache off: set selectcache.pages = 1 in %s/php.ini, and restart PHP.
-- split
Pages    10, 80% hits. Stored: 2
Net      An unsure gain of %s
         10% of pages: no page is stored for this address
         10% of pages: the request differs from those that were stored in $_COOKIE['lang'] at %s/page.php:1
         1       10%  the request differs from those that were stored in $_COOKIE['lang'] at %s/page.php:1
ok       The page cache answered 80% of 10 pages in the last minute.
selectcache_page_hit_ratio{namespace="%x"} 0.8
selectcache_page_cause_ratio{namespace="%x",kind="missed",reason="PAGE_NEW"} 0.1
selectcache_page_cause_ratio{namespace="%x",kind="missed",reason="PAGE_SPLIT"} 0.1
values: false
-- time
Pages    4, 75% hits. Stored: 1
-- memoized time
Pages    4, 0% hits. Stored: 0
Advice   100% of pages have a query with NOW() or the like: if they may be 10 s old, set selectcache.now_ttl = 10.
-- memoized time, as advised
Pages    4, 75% hits. Stored: 1
-- whole
Pages    4, 0% hits. Stored: 0
Advice   100% of pages use all of $_SERVER in one place: give cachePage() trusted: ['Boot::clean'], but only if %s
# Advice: 100% of pages use all of $_SERVER in one place: %s just rewrites the array in place. Otherwise %s
-- made-up names
Pages    40, 0% hits. Stored: 0
bounded and plain: true false true
%w%d%w%d%  not stored: it was cancelled: ...
valid
-- a small tier
Pages    24, 0% hits. Stored: 24
Advice   The host tier of %s is overwritten every %f %s: set selectcache.shared_size = 4M, and restart PHP.
