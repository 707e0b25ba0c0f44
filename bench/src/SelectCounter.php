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

    public function executed(): int
    {
        return (int) $this->pdo->query("SHOW GLOBAL STATUS LIKE 'Com_select'")->fetchColumn(1);
    }
}
