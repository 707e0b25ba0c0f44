<?php

/** Runs the selectcache command with this process's settings. */

declare(strict_types=1);

namespace Tests;

use Harness\{PhpProcess, Process, Programs, Scratch};

require __DIR__ . '/../fixture.inc';

/**
 * @param list<string> $arguments
 * @param array<string, scalar> $ini
 * @param array<string, string> $environment
 * @param list<string> $php arguments for PHP itself
 * @return array{int, string} its exit status, and all that it printed
 */
function command(array $arguments, array $ini = [], array $environment = [], ?array $php = null): array
{
    // Without the system's php.ini, beside which the doctor would find the system's PHP-FPM.
    $php ??= ['-c', Scratch::file('php.ini', ''), ...Programs::phpArguments($ini + ['error_log' => '/dev/null'])];
    $process = new Process([Programs::php(), ...$php, Programs::built('selectcache'), ...$arguments], $environment);

    return [$process->wait(), $process->output()];
}

/** Runs code in a worker of its own, which reports its counts as it ends. The code has `$db`. */
function inWorker(array $login, string $code, array $ini = []): void
{
    $worker = PhpProcess::start($ini + ['error_log' => ini_get('error_log')]);
    $worker->run('$db = new SelectCache\Database(...$login);' . $code, ['login' => $login]);
    $worker->stop();
}

/** @return array<string, float> the sum over the servers of each of `selectcache metrics` */
function metrics(): array
{
    preg_match_all('/^selectcache_(\w+?)(?:_total)?\{.*\} (\S+)$/m', command(['metrics'])[1], $lines, PREG_SET_ORDER);
    $sums = [];
    foreach ($lines as [, $name, $value]) {
        $sums[$name] = ($sums[$name] ?? 0) + $value;
    }

    return $sums;
}
