<?php

/** ./run bench. docs/benchmarks.md explains the method. */

declare(strict_types=1);

use Bench\Lab;
use Bench\Options;
use Bench\Report;
use Bench\Suite;
use Harness\Cleanup;
use Harness\Programs;

require __DIR__ . '/../harness/autoload.php';
require __DIR__ . '/autoload.php';

try {
    $options = Options::parse(array_slice($argv, 1));
} catch (InvalidArgumentException $error) {
    fwrite(STDERR, "{$error->getMessage()}\n\n" . Options::usage());
    exit(2);
}
if ($options->wantsHelp) {
    exit(Options::usage());
}

Cleanup::onSignals();
$report = new Report(Programs::built('bench'), $options->quick);
$lab = new Lab($options);
$failed = false;
foreach ($options->suites as $name => $parts) {
    try {
        Suite::from($name)->run($lab, $report, $parts);
    } catch (RuntimeException $error) {
        $report->failure($name, $error->getMessage());
        $failed = true;
    }
    $lab->tidy();
    $report->endSuite();
}
$report->finish();
exit($failed ? 1 : 0);
