<?php

declare(strict_types=1);

namespace Harness;

/** A selectcache-follow. Wait for what it says with $follower->process->waitForOutput(). */
final class Follower extends Service
{
    /** @param list<string|int> $command */
    private function __construct(private readonly array $command, private readonly string $password)
    {
        $this->launch();
    }

    /**
     * @param list<CacheServer> $servers
     * @param list<string|int> $flags
     */
    public static function start(
        DatabaseServer $database,
        array $servers,
        array $flags = [],
        ?string $user = null,
        ?string $password = null,
    ): self {
        return new self([
            Programs::built('selectcache-follow'),
            '--dsn', "mysql:host=127.0.0.1;port=$database->port",
            '--user', $user ?? $database->user,
            '--servers', CacheServer::addresses($servers),
            ...$flags,
        ], $password ?? $database->password);
    }

    protected function launch(): void
    {
        $this->process = new Process($this->command, ['SELECTCACHE_DB_PASSWORD' => $this->password]);
    }
}
