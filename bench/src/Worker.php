<?php

declare(strict_types=1);

namespace Bench;

use Harness\CacheServer;
use Harness\PhpProcess;
use Harness\ShopStack;

/** A command-line PHP of its own, with one variant's settings, that runs the methods of Loops. */
final class Worker
{
    private readonly PhpProcess $php;

    /** @param array<string, scalar> $ini */
    public function __construct(ShopStack $stack, Variant $variant, array $ini)
    {
        // Loops needs the extension's functions, but a peer's writes must not wait for the cache servers.
        $ini = $variant->usesExtension() ? $ini : ['selectcache.mysqlnd' => 'off'] + $ini;
        $ini += $variant->ini() + [
            'selectcache.servers' => CacheServer::addresses($stack->servers),
            'apc.enable_cli' => 1,
            'opcache.enable_cli' => 1,
        ];
        $this->php = PhpProcess::start($ini, $stack->environment);
        $this->php->run(
            'require "$root/demo-app/autoload.php"; require "$root/bench/autoload.php";
            $loops = new Bench\Loops(Bench\Variant::from($variant))',
            ['root' => dirname(__DIR__, 2), 'variant' => $variant->value],
        );
    }

    /** @return callable(): array<string, int|float> */
    public function measurement(string $method, int ...$arguments): callable
    {
        return fn (): array => $this->start($method, ...$arguments)();
    }

    /** @return callable(): array<string, int|float> waits for the result */
    public function start(string $method, int ...$arguments): callable
    {
        $this->php->begin('return $loops->$method(...$arguments)', ['method' => $method, 'arguments' => $arguments]);

        return $this->php->finish(...);
    }

    public function pid(): int
    {
        return $this->php->process->pid;
    }

    public function stop(): void
    {
        $this->php->kill();
    }
}
