<?php

namespace Shipping;

use Harness\{Cleanup, Process, Programs, Response, Scratch};

/** The stack of docker-compose.yml, under a project name and on a port of its own. */
final class Compose
{
    public readonly string $url;
    public readonly string $network;

    private array $command;
    private array $environment;

    public function __construct()
    {
        $port = Scratch::port();
        $this->url = "http://127.0.0.1:$port";
        $project = "selectcachetest$port";
        $this->network = "{$project}_backend";
        $this->command = [...self::program(), '-f', Programs::root() . '/docker-compose.yml', '-p', $project];
        $this->environment = [
            'SHOP_PORT' => (string) $port,
            'SHOP_PRODUCTS' => '960',
            'SELECTCACHE_BASE_IMAGE' => self::baseImage(),
            'COMPOSE_HTTP_TIMEOUT' => '600',
        ];
        Cleanup::add(fn () => $this->run('down', '--volumes', '--rmi', 'local', '--timeout', '0'));
    }

    /** Why the stack cannot run here, if it cannot. */
    public static function obstacle(): ?string
    {
        if (!self::succeeds(['docker', 'info'])) {
            return 'no Docker engine answers';
        }

        return self::succeeds([...self::program(), 'version']) ? null : 'Docker Compose is not installed';
    }

    public function run(string ...$arguments): string
    {
        return Process::run([...$this->command, ...$arguments], $this->environment);
    }

    public function container(string $service): string
    {
        return trim($this->run('ps', '-q', $service));
    }

    public function setPrice(string $price): void
    {
        $token = str_repeat('a', 32);
        $form = ['product' => 1, 'price' => $price, 'token' => $token];
        $response = Response::fetch("$this->url/prices", $form, ["Cookie: token=$token"]);
        $response->status === 303 || throw new \RuntimeException("The edit failed: $response->status");
    }

    private static function program(): array
    {
        return Programs::find('docker-compose') === null ? ['docker', 'compose'] : ['docker-compose'];
    }

    /** Debian's image if the engine has it; otherwise one made from Debian's packages, which needs no registry. */
    private static function baseImage(): string
    {
        foreach (['debian:13-slim', 'selectcache-debian:13'] as $image) {
            if (self::succeeds(['docker', 'image', 'inspect', $image])) {
                return $image;
            }
        }
        $archive = Scratch::folder() . '/debian.tar';
        // mmdebstrap hands a descriptor to dash, which knows none above 9.
        Process::run([
            ...Process::WITH_NO_FILES_OPEN, 'mmdebstrap', '--quiet', '--variant=apt', '--dpkgopt=force-unsafe-io',
            ...preg_filter('/.+/', '--dpkgopt=path-exclude=/usr/share/$0/*', ['doc', 'info', 'locale', 'man']),
            'trixie', $archive,
        ]);
        Process::run(['docker', 'import', $archive, $image]);

        return $image;
    }

    private static function succeeds(array $command): bool
    {
        return (new Process($command))->wait() === 0;
    }
}
