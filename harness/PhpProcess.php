<?php

declare(strict_types=1);

namespace Harness;

/**
 * Another PHP process, driven one step at a time. A step is PHP code; its variables stay for the
 * next step, its return value comes back, and what it prints joins this process's output.
 */
final class PhpProcess
{
    private function __construct(public readonly Process $process)
    {
    }

    /**
     * @param array<string, scalar> $ini added to this process's selectcache.* settings
     * @param array<string, string> $environment
     * @param ?string $extension the file of another build, such as Release::extension()
     */
    public static function start(array $ini = [], array $environment = [], ?string $extension = null): self
    {
        $valgrind = getenv('SELECTCACHE_VALGRIND') ? ['valgrind', '--quiet'] : [];
        // PCRE's compiled patterns read past the end of their subject.
        $ini += $valgrind ? ['pcre.jit' => 0] : [];
        $arguments = Programs::phpArguments($ini, $extension ?? true);

        return self::launch([...$valgrind, Programs::php()], $arguments, $environment);
    }

    /** The system's PHP, which the cache knows nothing about. */
    public static function withoutExtension(): self
    {
        return self::launch([getenv('SELECTCACHE_SYSTEM_PHP') ?: PHP_BINARY], [], []);
    }

    /**
     * Runs a step and returns its result. What the step throws arrives as a RemoteError.
     *
     * @param array<string, mixed> $variables set in the other process first
     */
    public function run(string $code, array $variables = []): mixed
    {
        $this->begin($code, $variables);

        return $this->finish();
    }

    /**
     * Starts a step without waiting for it; finish() collects it.
     *
     * @param array<string, mixed> $variables
     */
    public function begin(string $code, array $variables = []): void
    {
        self::send($this->process->pipes[3], [$code, $variables]);
    }

    public function isFinished(): bool
    {
        $readable = [$this->process->pipes[4]];

        return stream_select($readable, $writable, $broken, 0) > 0;
    }

    public function finish(): mixed
    {
        [$result, $error] = self::receive($this->process->pipes[4])
            ?? throw new \RuntimeException("PHP ended in the middle of a step, with code {$this->process->wait()}");

        return $error === null ? $result : throw new RemoteError(...$error);
    }

    /** Lets PHP shut down as a script does, and returns its exit code. */
    public function stop(): int
    {
        fclose($this->process->pipes[3]);

        return $this->process->wait();
    }

    public function kill(): void
    {
        $this->process->kill();
    }

    /** The other end: runs steps in the global scope until the pipe closes. */
    public static function serve(): void
    {
        $steps = fopen('php://fd/3', 'r');
        $results = fopen('php://fd/4', 'w');
        while ([$code, $variables] = self::receive($steps)) {
            foreach ($variables as $name => $value) {
                $GLOBALS[$name] = $value;
            }
            try {
                self::send($results, [self::evaluate($code), null]);
            } catch (\Throwable $error) {
                self::send($results, [null, [$error::class, $error->getMessage(), $error->getCode()]]);
            }
        }
    }

    /** Takes the code as an unnamed argument, so that the step meets no variable but the globals. */
    private static function evaluate(): mixed
    {
        preg_match_all('/\$(?!this\b|GLOBALS\b)[a-zA-Z]\w*/', func_get_arg(0), $names);
        $globals = $names[0] === [] ? '' : 'global ' . implode(', ', array_unique($names[0])) . ';';

        return eval('unset($names, $globals);' . $globals . func_get_arg(0) . ';');
    }

    /**
     * @param list<string> $php
     * @param list<string> $arguments
     * @param array<string, string> $environment
     */
    private static function launch(array $php, array $arguments, array $environment): self
    {
        $errors = Programs::phpArguments(['display_errors' => 1, 'log_errors' => 0, 'error_reporting' => E_ALL], false);
        $command = [...$php, ...$errors, ...$arguments, __DIR__ . '/serve-steps.php'];

        return new self(new Process($command, $environment, [0 => ['null'], 3 => ['pipe', 'r'], 4 => ['pipe', 'w']]));
    }

    /**
     * @param resource $pipe
     * @param array{mixed, mixed} $message
     */
    private static function send($pipe, array $message): void
    {
        $bytes = serialize($message);
        fwrite($pipe, strlen($bytes) . "\n$bytes");
    }

    /**
     * @param resource $pipe
     * @return ?array{mixed, mixed}
     */
    private static function receive($pipe): ?array
    {
        $length = fgets($pipe);

        return $length === false ? null : unserialize(stream_get_contents($pipe, (int) $length));
    }
}
