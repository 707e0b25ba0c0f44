<?php

declare(strict_types=1);

namespace Bench\Applications;

use Harness\Schema;
use Harness\WebServer;

/** A real application, and the traffic that it gets. */
interface Application
{
    public function install(Schema $schema): void;

    /**
     * Serves a copy of the installed schema with one worker.
     *
     * @param array<string, scalar> $ini with the file of the extension, if it is to be loaded
     */
    public function serve(Schema $copy, array $ini): WebServer;

    /**
     * The same visits every time. Each returns the page that it ends on, without the times and tokens that
     * differ between copies, or null if that page is not to be compared.
     *
     * @return \Generator<int, callable(Site): ?string>
     */
    public function traffic(int $count): \Generator;

    public function homePath(): string;
}
