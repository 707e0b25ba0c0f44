<?php

/**
 * Runs .phpt files with PHP's own runner, beside the databases that they share.
 * Usage: php scripts/phpt.php RUN_TESTS RESULTS_FILE TEST...
 */

declare(strict_types=1);

use Harness\{Cleanup, DatabasePool, Process, Programs, Scratch};

require __DIR__ . '/../harness/autoload.php';

[, $runner, $results] = $argv;
$tests = array_slice($argv, 3);
$workers = min(count($tests), (int) Process::run(['nproc']), 4);

Cleanup::onSignals();
// The runner leaves these beside a test that fails, after it has shown them.
Cleanup::add(static function () use ($tests): void {
    foreach ($tests as $test) {
        foreach (['diff', 'exp', 'log', 'mem', 'out', 'php', 'sh', 'skip.php'] as $ending) {
            @unlink(substr($test, 0, -strlen('phpt')) . $ending);
        }
    }
});
DatabasePool::fill($workers);

$command = [
    PHP_BINARY, $runner, '-q', '-p', Programs::php(), "-j$workers", '--show-diff', '--no-progress', '--no-color',
    '--set-timeout', 1200, '-W', $results,
    ...(is_file(Programs::extension()) ? ['-d', 'extension=' . Programs::extension()] : []),
    // PCRE's JIT reads past the end of strings, which valgrind would report.
    ...(getenv('SELECTCACHE_VALGRIND') ? ['-m', '--show-mem', '-d', 'pcre.jit=0'] : []),
    ...$tests,
];
// What a test that crashed leaves behind goes with this folder. Programs that drop root pass through it.
chmod($temporary = Scratch::folder(), 0711);
$environment = ['TMPDIR' => $temporary, 'SELECTCACHE_SYSTEM_PHP' => PHP_BINARY];

exit((new Process($command, $environment, [['null']]))->wait(INF));
