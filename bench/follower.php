<?php

/** ./run bench follower. docs/follower.md explains the method. */

declare(strict_types=1);

use Bench\FollowerBenchmark;
use Bench\Table;
use Harness\Cleanup;
use Harness\Programs;

require __DIR__ . '/../harness/autoload.php';
require __DIR__ . '/autoload.php';

if (array_diff(array_slice($argv, 1), ['--quick']) !== []) {
    fwrite(STDERR, "Usage: ./run bench follower [--quick]\n");
    exit(2);
}
if (!extension_loaded('selectcache')) {
    pcntl_exec(PHP_BINARY, ['-d', 'extension=' . Programs::extension(), ...$argv]);
}
Cleanup::onSignals();

$quick = in_array('--quick', $argv, true);
$benchmark = new FollowerBenchmark();
$seconds = $quick ? 1.0 : 6.0;
$loads = [
    'none' => static fn (): array => $benchmark->underWriters(0, 'ROW', $seconds),
    '4 writers, row format' => static fn (): array => $benchmark->underWriters(4, 'ROW', $seconds),
    '4 writers, statement format' => static fn (): array => $benchmark->underWriters(4, 'STATEMENT', $seconds),
];
$underLoad = [];
foreach ($loads as $name => $measure) {
    fwrite(STDERR, "Follower, load: $name\n");
    $underLoad[$name] = $measure();
}
fwrite(STDERR, "Follower, one large transaction\n");
$large = $benchmark->throughMillionRows();

$target = static fn (int|float $figure, int $limit): array =>
    ['measured' => $figure, 'must be under' => $limit, 'verdict' => $figure < $limit ? 'met' : 'NOT MET'];
$tables = [
    'Outside writes, beside a load of' => $underLoad,
    'One transaction of' => ['1,000,000 rows' => $large],
    'Target' => [
        'p99 under the worst load, ms' => $target(max(array_column($underLoad, 'p99 ms')), 50),
        'times it gave up and skipped ahead' => $target($benchmark->gaps(), 1),
        'growth of peak RSS through it all, kB' => $target($large['after'] - $underLoad['none']['peak RSS kB'], 1024),
    ],
];

foreach ($tables as $title => $figures) {
    echo "\n", (new Table($title, $figures))->text();
}
$path = Programs::built('bench/follower.json');
is_dir(dirname($path)) || mkdir(dirname($path), recursive: true);
file_put_contents($path, json_encode($tables, JSON_PRETTY_PRINT | JSON_THROW_ON_ERROR) . "\n");
