<?php

/** The race checker's long mode. After `make`: php tests/ext/race/long.php [READS [COURSE...]] */

declare(strict_types=1);

use Harness\Cleanup;
use Race\{Checker, Course, Faults, Tally};

require __DIR__ . '/race.inc';

$reads = filter_var($argv[1] ?? 10_000_000, FILTER_VALIDATE_INT);
$courses = array_map(Course::tryFrom(...), array_slice($argv, 2)) ?: Course::cases();
if ($reads === false || in_array(null, $courses, true)) {
    $names = implode(', ', array_column(Course::cases(), 'value'));
    fwrite(STDERR, "Usage: php $argv[0] [READS [COURSE...]], with a whole number and any of $names\n");
    exit(2);
}

Cleanup::onSignals();
$tally = new Tally();
$databaseReads = 0;
foreach ($courses as $course) {
    $checker = new Checker($course);
    $part = $checker->run(intdiv($reads, count($courses)), Faults::KINDS);
    $tally->add($part->rows);
    $databaseReads += $checker->databaseReads;
    echo "$course->value: {$part->total('stale')} stale of {$part->total('reads')} reads, ",
        "$checker->faultCount faults, $checker->writes writes, $checker->databaseReads SELECTs in the database\n";
}

$all = ['reads' => $tally->total('reads'), 'hits' => $tally->total('hits'), 'stale' => $tally->total('stale')];
printf("\n%-22s %12s %8s %8s\n", '', 'reads', 'hits', 'stale');
foreach ($tally->rows + ['all' => $all] as $row => ['reads' => $reads, 'hits' => $hits, 'stale' => $stale]) {
    printf("%-22s %12s %7.1f%% %8d\n", $row, number_format($reads), 100 * $hits / $reads, $stale);
}
exit($all['stale'] === 0 && 2 * $databaseReads < $all['reads'] ? 0 : 1);
