--TEST--
Statistics from summaries that overwrite each other are close to the truth, and bounded in memory
--INI--
memory_limit=128M
--FILE--
<?php
require __DIR__ . '/../../../cli/autoload.php';

use SelectCache\Tool\Statistics;

const SLOTS = 1024;

/** What is left after a minute in which each worker reported 10 hits every two seconds. */
function summaries(int $workers, int $servers): array
{
    $next = array_map(fn () => mt_rand(0, SLOTS - 1), range(1, $workers));
    $slots = [];
    for ($age = 59; $age >= 0; $age--) {
        for ($worker = $age % 2; $worker < $workers; $worker += 2) {
            $server = intdiv($worker, 2) % $servers;
            $slots[$server * SLOTS + $next[$worker]++ % SLOTS] =
                ['age' => $age, 'server' => $server, 'text' => "totals\t10" . str_repeat("\t0", 22)];
        }
    }

    return array_values($slots);
}

mt_srand(1);
foreach ([[1, 1], [20, 1], [80, 1], [80, 2], [400, 1], [400, 2], [2000, 1]] as [$workers, $servers]) {
    $ratios = [];
    for ($round = 0; $round < 8; $round++) {
        $statistics = new Statistics(summaries($workers, $servers));
        $ratios[] = $statistics->all->reads() / ($workers * 5 * $statistics->seconds);
    }
    $mean = array_sum($ratios) / count($ratios);
    echo "$workers workers on $servers: ", abs($mean - 1) < 0.15 ? 'within 15%' : $mean, "\n";
}

// A table for each tenant: no shape comes twice.
$summaries = [];
for ($id = 0; count($summaries) < SLOTS;) {
    for ($text = ''; strlen($text) < 15_000; $id++) {
        $text .= "shape\t$id" . str_repeat("\t1", 11) . "\tNOT_CACHED\tnot in the cache\tSELECT a FROM t$id\n";
        $text .= "outdated\t$id\t0\tt$id\t1\n";
    }
    $summaries[] = ['age' => 0, 'server' => 0, 'text' => $text];
}
echo count((new Statistics($summaries))->costliestReads(10)), " of $id shapes\n";
?>
--EXPECTF--
1 workers on 1: within 15%
20 workers on 1: within 15%
80 workers on 1: within 15%
80 workers on 2: within 15%
400 workers on 1: within 15%
400 workers on 2: within 15%
2000 workers on 1: within 15%
10 of 1%d shapes
