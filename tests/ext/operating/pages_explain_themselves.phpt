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
    $web->script('page.php', '$login = json_decode(getenv("LOGIN")); SelectCache\cachePage(login: $login);' . $code);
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

$german = ['', ['Cookie' => 'lang=secret-de']];
$visit('split', 'usleep(50_000); echo $_COOKIE["lang"] ?? "";', [...$plain(5), ...array_fill(0, 5, $german)]);
$grep('Net| +\d+% of pages', command(['status']));
$grep(' +\d+ +\d+%  the request', command(['top']));
$grep('ok +The page', command(['doctor']));
$grep('selectcache_page_\w+_ratio', command(['metrics']));
show('values', str_contains(json_encode(Hosts::summaries()), 'secret'));

$visit('time', '(new PDO(...$login))->query("SELECT NOW() FROM item");', $plain(4));
$visit('whole', 'class Boot { static function clean() { $_SERVER = array_map("strval", $_SERVER); } } Boot::clean();', $plain(4));
$grep('# Advice', command(['metrics']));

// Visitors choose the names here, and one has an escape sequence.
$names = array_map(fn ($number) => ["?name=%1B[2J%09%FF$number", []], range(1, 60));
$visit('made-up names', 'if (isset($_GET["name"])) { SelectCache\cachePage()?->cancel($_GET["name"]); }', $names);
?>
--EXPECTF--
