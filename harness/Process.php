<?php

declare(strict_types=1);

namespace Harness;

/**
 * A child process. It is stopped when this process ends; if this process is killed or crashes,
 * the kernel sends the child its stop signal instead.
 */
final class Process
{
    /** Goes before a program that can only use low descriptors, such as wrk, so that it inherits none of ours. */
    public const WITH_NO_FILES_OPEN = ['bash', '-c', 'for fd in {3..255}; do exec {fd}>&-; done; exec "$@"', 'bash'];

    public readonly int $pid;

    /** @var array<int, resource> this end of each pipe that $descriptors asked for */
    public readonly array $pipes;

    /** @var resource */
    private $handle;
    private ?string $log = null;
    private ?int $exitCode = null;

    /**
     * @param list<string|int> $command
     * @param array<string, string> $environment added to this process's
     * @param ?array<int, mixed> $descriptors as for proc_open(); by default output() collects the output
     * @param 'KILL'|'TERM' $stopSignal TERM is for programs that have children of their own to stop
     */
    public function __construct(
        private readonly array $command,
        array $environment = [],
        ?array $descriptors = null,
        private readonly string $stopSignal = 'KILL',
    ) {
        if ($descriptors === null) {
            $this->log = tempnam(sys_get_temp_dir(), 'selectcache-');
            Cleanup::add(fn () => @unlink($this->log));
            $descriptors = [['null'], ['file', $this->log, 'a'], ['redirect', 1]];
        }
        $guarded = ['setpriv', "--pdeathsig=$stopSignal", ...array_map(strval(...), $command)];
        $this->handle = proc_open($guarded, $descriptors, $pipes, null, $environment + getenv());
        $this->pipes = $pipes;
        $this->pid = $this->poll()['pid'];
        Cleanup::add($this->stop(...));
    }

    /**
     * Runs a command to its end and returns its output, or throws with it if the command fails.
     *
     * @param list<string|int> $command
     * @param array<string, string> $environment
     */
    public static function run(array $command, array $environment = []): string
    {
        $process = new self($command, $environment, [['null'], ['pipe', 'w'], ['redirect', 1]], 'TERM');
        $output = stream_get_contents($process->pipes[1]);
        fclose($process->pipes[1]);
        if ($process->wait() !== 0) {
            throw new \RuntimeException(implode(' ', $command) . " failed:\n$output");
        }

        return $output;
    }

    public function isRunning(): bool
    {
        return $this->exitCode === null && $this->poll()['running'];
    }

    /** Returns the exit code, or 128 plus the number of the fatal signal. */
    public function wait(float $seconds = 600): int
    {
        Wait::until(fn () => !$this->isRunning(), "{$this->command[0]} to end", $seconds);

        return $this->exitCode;
    }

    /** Standard output and standard error so far. */
    public function output(): string
    {
        return $this->log === null ? '' : file_get_contents($this->log);
    }

    /** Like Wait::until(), but gives up at once if the process ends, and shows its output. */
    public function waitUntil(callable $condition, string $what): void
    {
        try {
            Wait::until(fn () => !$this->isRunning() || $condition(), $what, 120);
        } catch (\RuntimeException $error) {
            throw new \RuntimeException("{$error->getMessage()}:\n{$this->output()}");
        }
        if (!$this->isRunning() && !$condition()) {
            throw new \RuntimeException("{$this->command[0]} ended before $what:\n{$this->output()}");
        }
    }

    public function waitForOutput(string $text): void
    {
        $this->waitUntil(fn () => str_contains($this->output(), $text), "the output \"$text\"");
    }

    /** @param string $address such as tcp://127.0.0.1:80 or unix:///path */
    public function waitForListener(string $address): void
    {
        $this->waitUntil(static fn () => @stream_socket_client($address), "listening on $address");
    }

    public function signal(int $signal): void
    {
        if ($this->isRunning()) {
            proc_terminate($this->handle, $signal);
        }
    }

    /** Returns once every thread has stopped. */
    public function pause(): void
    {
        $this->signal(SIGSTOP);
        $this->waitUntil($this->isPaused(...), 'pausing');
    }

    public function isPaused(): bool
    {
        $isAwake = static fn (string $status) => !str_contains((string) @file_get_contents($status), '(stopped)');

        return !array_filter(glob("/proc/$this->pid/task/*/status"), $isAwake);
    }

    public function resume(): void
    {
        $this->signal(SIGCONT);
    }

    /** Sends the signal and returns the exit code. */
    public function kill(int $signal = SIGKILL): int
    {
        $this->signal($signal);
        $this->resume();

        return $this->wait();
    }

    public function stop(): void
    {
        $this->kill(constant("SIG$this->stopSignal"));
    }

    /** @return array{pid: int, running: bool} */
    private function poll(): array
    {
        // PHP 8.2 gives the exit code only to the first call that sees the process gone.
        $status = proc_get_status($this->handle);
        if (!$status['running']) {
            $this->exitCode = $status['signaled'] ? 128 + $status['termsig'] : $status['exitcode'];
        }

        return $status;
    }
}
