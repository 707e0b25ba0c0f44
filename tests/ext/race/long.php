<?php

/** The race checker's long mode. After `make`: php tests/ext/race/long.php [READS] */

declare(strict_types=1);

require __DIR__ . '/race.inc';

$reads = filter_var($argv[1] ?? 10_000_000, FILTER_VALIDATE_INT);
if ($reads === false) {
    fwrite(STDERR, "Usage: php $argv[0] [READS], where READS is a whole number\n");
    exit(2);
}

Harness\Cleanup::onSignals();
$checker = new Race\Checker();
$tally = $checker->run($reads);
$tally += Race\Racer::merge(...array_map(fn ($counts) => ['all' => $counts], array_values($tally)));

printf("%-22s %12s %8s %8s\n", '', 'reads', 'hits', 'stale');
foreach ($tally as $way => ['reads' => $reads, 'hits' => $hits, 'stale' => $stale]) {
    printf("%-22s %12s %7.1f%% %8d\n", $way, number_format($reads), 100 * $hits / $reads, $stale);
}
echo "$checker->faults faults, $checker->writes writes, $checker->databaseReads SELECTs in the database\n";
exit($tally['all']['stale'] === 0 && 2 * $checker->databaseReads < $tally['all']['reads'] ? 0 : 1);
