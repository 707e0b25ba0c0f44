<?php

declare(strict_types=1);

namespace Harness;

/** A PHP-FPM with the extension and a fixed number of workers. WebServer puts nginx in front of one. */
final class Fpm extends Service
{
    public readonly string $socket;
    /** PHP's errors, and whatever the workers print to standard error. */
    public readonly string $log;

    private readonly string $configuration;
    /** @var list<string> */
    private readonly array $arguments;
    /** @var list<string> */
    private array $wrapper = [];

    /**
     * @param array<string, scalar> $ini added to this process's selectcache.* settings
     * @param array<string, string> $environment
     */
    public function __construct(array $ini, int $workers, private readonly array $environment, bool|string $extension)
    {
        $folder = Scratch::folder();
        $this->socket = "$folder/socket";
        $this->log = "$folder/log";
        $this->configuration = "$folder/fpm.conf";
        $this->arguments = Programs::phpArguments($ini + ['opcache.file_update_protection' => 0], $extension);
        file_put_contents($this->configuration, <<<INI
            [global]
            error_log = $this->log
            [pool]
            listen = $this->socket
            pm = static
            pm.max_children = $workers
            clear_env = no
            catch_workers_output = yes
            include = $this->configuration.pool

            INI);
        touch("$this->configuration.pool");
        $this->launch();
    }

    /** Restarts with these lines in the pool's configuration, in place of those of an earlier call. */
    public function configure(string $lines): void
    {
        file_put_contents("$this->configuration.pool", "$lines\n");
        $this->restart();
    }

    /** @param list<string> $command such as valgrind with its options */
    public function restartUnder(array $command): void
    {
        $this->wrapper = $command;
        $this->restart();
    }

    /** @return list<int> */
    public function workerPids(): array
    {
        $children = file_get_contents("/proc/{$this->process->pid}/task/{$this->process->pid}/children");

        return array_map(intval(...), preg_split('/\s+/', $children, flags: PREG_SPLIT_NO_EMPTY));
    }

    protected function launch(): void
    {
        $program = Programs::fpm() ?? throw new \RuntimeException('This PHP has no PHP-FPM');
        $command = [...$this->wrapper, $program, '--nodaemonize', '--allow-to-run-as-root', '-y', $this->configuration];
        // A run under valgrind turns off PHP's allocator, and with it memory_limit. FPM itself is not under valgrind.
        $environment = $this->environment + ['USE_ZEND_ALLOC' => '1'];
        $this->process = new Process([...$command, ...$this->arguments], $environment, stopSignal: 'TERM');
        $this->process->waitForListener("unix://$this->socket");
    }
}
