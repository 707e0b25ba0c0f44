<?php

/** Compares selectcached with stock memcached. docs/server-benchmarks.md describes the method. */

declare(strict_types=1);

use Harness\{Cleanup, Programs};
use ServerBench\{Capacity, Misses, Report, SizeShift, Speed};

require __DIR__ . '/../harness/autoload.php';
spl_autoload_register(static function (string $class): void {
    if (str_starts_with($class, 'ServerBench\\')) {
        require __DIR__ . '/server/' . substr($class, strlen('ServerBench\\')) . '.php';
    }
});

$usage = "Usage: ./run bench server [--quick] [--trace FILE] [capacity|misses|shift|speed]...\n"
    . "FILE holds big-endian 32-bit keys, and may be compressed with xz.\n";
[$quick, $traces, $names] = [false, [], []];
// getopt() would stop at the first name, and options may follow it.
for ($words = array_slice($argv, 1); $words !== [];) {
    $word = array_shift($words);
    match (true) {
        $word === '-h', $word === '--help' => exit($usage),
        $word === '--quick' => $quick = true,
        $word === '--trace' => $traces[] = array_shift($words) ?? '',
        str_starts_with($word, '--trace=') => $traces[] = substr($word, strlen('--trace=')),
        default => $names[] = $word,
    };
}
$trace = $traces[0] ?? null;
$parts = [
    'capacity' => new Capacity(),
    'misses' => new Misses($quick, $trace),
    'shift' => new SizeShift($quick),
    'speed' => new Speed($quick),
];
$names = $names ?: array_keys($parts);
$problem = match (true) {
    (bool) ($unknown = array_diff($names, array_keys($parts))) => "There is no part '" . current($unknown) . "'",
    count($traces) > 1 => 'Give one trace',
    $trace !== null && !is_file($trace) => "There is no file '$trace'",
    default => null,
};
if ($problem !== null) {
    fwrite(STDERR, "$problem.\n$usage");
    exit(2);
}

ini_set('memory_limit', '1G');
Cleanup::onSignals();
$report = new Report();
foreach ($names as $name) {
    $parts[$name]->run($report);
}
$report->save(Programs::built('bench/server.json'));
