<?php

/**
 * The differential tests of pages, for a range of seeds. After `make`:
 * php tests/pages/differential/long.php readers|grammar FIRST LAST [MODE...]
 */

declare(strict_types=1);

use Harness\Cleanup;
use Tests\Pages\{Grammar, Reader, Twins};

require __DIR__ . '/Twins.inc';

$author = ['readers' => Reader::class, 'grammar' => Grammar::class][$argv[1] ?? ''] ?? null;
[$first, $last] = [filter_var($argv[2] ?? '', FILTER_VALIDATE_INT), filter_var($argv[3] ?? '', FILTER_VALIDATE_INT)];
$modes = array_slice($argv, 4) ?: array_keys(Twins::MODES);
if ($author === null || $first === false || $last === false || array_diff($modes, array_keys(Twins::MODES))) {
    $names = implode('|', array_keys(Twins::MODES));
    fwrite(STDERR, "Usage: php $argv[0] readers|grammar FIRST LAST [$names]...\n");
    exit(2);
}

Cleanup::onSignals();
$twins = new Twins($author);
foreach ($modes as $mode) {
    $twins->compare($mode, range($first, $last));
}
echo $verdict = $twins->verdict(), "\n";
exit(str_starts_with($verdict, 'no difference') ? 0 : 1);
