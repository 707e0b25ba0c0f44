<?php

/** Coroutines: those of scheduler.c, or Swoole's if SELECTCACHE_SWOOLE is the path of a swoole.so. */

declare(strict_types=1);

namespace Tests;

use Harness\{PhpProcess, Programs};

require_once __DIR__ . '/../fixture.inc';

/**
 * A PHP with coroutines, whose steps are in this namespace.
 *
 * @param array<string, scalar> $ini
 * @return \Closure(string, array<string, mixed>=): mixed runs a step
 */
function phpWithCoroutines(array $ini = []): \Closure
{
    static $extension;
    $extension ??= getenv('SELECTCACHE_SWOOLE') ?: Programs::buildExtension(__DIR__ . '/scheduler.c');
    $php = PhpProcess::start($ini + ['extension' => $extension]);
    $php->run('require $file', ['file' => __FILE__]);

    return fn (string $code, array $variables = []) => $php->run($code, $variables);
}

function installHooks(): void
{
    extension_loaded('swoole') ? \Swoole\Runtime::enableCoroutine() : \install_hooks();
}

/** Runs each task in a coroutine, until all have ended. Without Swoole, mt_rand() picks whose turn it is. */
function together(callable ...$tasks): void
{
    installHooks();
    if (extension_loaded('swoole')) {
        \Swoole\Coroutine\run(fn () => array_map(\go(...), $tasks));

        return;
    }
    // All are started before any works, since a fiber that starts meanwhile counts as inside each open scope.
    $start = fn (callable $task) => new \Fiber(fn () => \go(fn () => [usleep(1), $task()]));
    $fibers = array_map($start, $tasks);
    array_map(fn (\Fiber $fiber) => $fiber->start(), $fibers);
    while ($fibers !== []) {
        $fiber = $fibers[array_rand($fibers)];
        $fiber->resume();
        $fibers = array_filter($fibers, fn (\Fiber $each) => !$each->isTerminated());
    }
}

/** Lets the other coroutines run until the condition holds. */
function until(callable $condition): void
{
    while (!$condition()) {
        usleep(1000);
    }
}

/** How many SELECTs the database has had from this connection, by its own counter. */
function selects(\Harness\Door $door): int
{
    // As in DatabaseServer::counter(), without the question of which server this is.
    $questions = (int) $door->value('SELECT UUID_SHORT() & 0xffffff');

    return (int) $door->query("SHOW SESSION STATUS LIKE 'Com_select'")[0]['Value'] - $questions;
}
