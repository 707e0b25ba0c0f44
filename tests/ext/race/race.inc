<?php

declare(strict_types=1);

namespace Race;

require_once __DIR__ . '/../../../harness/autoload.php';

spl_autoload_register(static function (string $class): void {
    if (str_starts_with($class, __NAMESPACE__ . '\\')) {
        require __DIR__ . '/' . substr($class, strlen(__NAMESPACE__) + 1) . '.inc';
    }
});

/** Runs a short race, and prints what a test expects unless a read was stale or a check never ran. */
function check(Course $course, int $rounds): Tally
{
    $checker = new Checker($course);
    $tally = $checker->run(10_000, $rounds);
    $checks = [Tally::AFTER_A_LOCK, Tally::AFTER_GET_OR_CREATE, Tally::AFTER_ANOTHER_ROW];
    foreach ($tally->rows + array_fill_keys($checks, ['reads' => 0, 'stale' => 0]) as $row => $counts) {
        if ($counts['stale'] > 0 || $counts[str_starts_with($row, 'after') ? 'reads' : 'hits'] === 0) {
            echo "$row: ", json_encode($counts), "\n";
        }
    }
    [$reads, $selects] = [$tally->total('reads'), $checker->databaseReads];
    echo "$course->value: ", 2 * $selects < $reads ? "mostly hits\n" : "$selects SELECTs for $reads reads\n";

    return $tally;
}
