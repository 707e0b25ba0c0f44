<?php

declare(strict_types=1);

namespace Bench;

use PDO;

/** How many SELECTs a database has been sent, by its own count. */
final class SelectCounter
{
    private readonly PDO $pdo;

    /** @param array<string, string> $environment with the shop's SHOP_DSN, SHOP_USER and SHOP_PASSWORD */
    public function __construct(array $environment)
    {
        $this->pdo = new PDO(
            $environment['SHOP_DSN'] ?? throw new \RuntimeException("Set SHOP_DSN to name the shop's database"),
            $environment['SHOP_USER'] ?? null,
            $environment['SHOP_PASSWORD'] ?? null,
        );
    }

    /** Gives requests that are still running up to a second to end, so that they do not count in the next round. */
    public function executed(): int
    {
        $count = $this->read();
        for ($pauses = 0, $previous = null; $pauses < 20 && $count !== $previous; $pauses++) {
            usleep(50_000);
            [$previous, $count] = [$count, $this->read()];
        }

        return $count;
    }

    private function read(): int
    {
        return (int) $this->pdo->query("SHOW GLOBAL STATUS LIKE 'Com_select'")->fetchColumn(1);
    }
}
