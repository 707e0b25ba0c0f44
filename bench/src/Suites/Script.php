<?php

declare(strict_types=1);

namespace Bench\Suites;

use Harness\Process;
use Harness\Programs;

/** Runs a benchmark that is a program of its own. It prints and saves its own results. */
final class Script
{
    /** @param list<string> $arguments */
    public static function run(string $name, array $arguments): void
    {
        $command = [PHP_BINARY, ...Programs::phpArguments([]), Programs::root() . "/bench/$name.php", ...$arguments];
        $code = (new Process($command, [], [['null']], 'TERM'))->wait(INF);
        if ($code !== 0) {
            throw new \RuntimeException("bench/$name.php ended with code $code");
        }
    }
}
