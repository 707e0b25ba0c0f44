--TEST--
The page benchmark measures a shop that is up, and names a wrong argument
--SKIPIF--
<?php require __DIR__ . '/skip_without_fpm.inc'; ?>
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';
require __DIR__ . '/Visitor.inc';

use DemoTest\Visitor;
use Harness\{Process, Programs, Scratch};

$visitor = new Visitor();
$build = Scratch::folder();
$bench = function (string ...$arguments) use ($visitor, $build) {
    $environment = $visitor->stack->environment + ['SELECTCACHE_BUILD' => $build];
    $process = new Process([PHP_BINARY, Programs::root() . '/bench/run.php', ...$arguments], $environment);

    return [$process->wait(), $process->output()];
};

[$code, $output] = $bench('--quick', '--url', $visitor->web->url);
echo $code === 0 ? '' : $output;
$rows = json_decode(file_get_contents("$build/bench/results.json"), true)['pages']['tables']['The shop'];
echo implode(', ', array_keys($rows['home, selectcache'])), "\n";

// Beside its pages' own SELECTs, a round of a second counts each worker's question of which server this is, once or
// twice, and the four pages that wrk leaves unfinished.
foreach (['cache off' => 30, 'selectcache' => 0, 'selectcache pages' => 0] as $variant => $selects) {
    ['database queries/page' => $counted, 'pages/s' => $pages] = $rows["home, $variant"];
    $most = round($selects + (2 * 2 + 4 * $selects) / $pages, 2);
    echo "$variant: ", $counted >= $selects && $counted <= $most ? $selects : "$counted in $pages pages", " SELECTs\n";
}
echo count(simplexml_load_file("$build/bench/pages.svg")->g), " bars\n";

foreach ([['page'], ['peers', '--url', $visitor->web->url], ['--url']] as $arguments) {
    [$code, $output] = $bench(...$arguments);
    echo "$code ", strtok($output, "\n"), "\n";
}
?>
--EXPECT--
pages/s, p50 ms, p99 ms, database queries/page, x off
cache off: 30 SELECTs
selectcache: 0 SELECTs
selectcache pages: 0 SELECTs
12 bars
2 "page" is neither a suite nor an option.
2 Only the suite "pages" can run against --url.
2 --url needs the address of a shop, such as http://127.0.0.1:8080.
