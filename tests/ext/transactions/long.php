<?php

/** The audit's long mode. After `make`: php tests/ext/transactions/long.php [AUDITS] */

declare(strict_types=1);

require __DIR__ . '/Audit.inc';

$audits = filter_var($argv[1] ?? 1_000_000, FILTER_VALIDATE_INT);
if ($audits === false) {
    fwrite(STDERR, "Usage: php $argv[0] [AUDITS], where AUDITS is a whole number\n");
    exit(2);
}

Harness\Cleanup::onSignals();
$counts = (new Tests\Audit())->run($audits, static function (array $counts): void {
    fwrite(STDERR, "$counts[audits] audits, $counts[wrong] wrong totals, $counts[hits] hits\n");
});
foreach ($counts as $name => $count) {
    printf("%-10s %12s\n", $name, number_format($count));
}
exit($counts['wrong'] === 0 && $counts['hits'] > $counts['reads'] / 10 ? 0 : 1);
