<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\Database;

/** The application's database account, as --dsn and --user give it. */
final class Login
{
    public const REMEDY = 'Check --dsn, --user and SELECTCACHE_DB_PASSWORD.';

    public function __construct(private readonly string $dsn, private readonly ?string $user)
    {
    }

    public function database(): Database
    {
        $password = getenv()['SELECTCACHE_DB_PASSWORD'] ?? null;

        return new Database($this->dsn, $this->user, $password, ['connectTimeout' => 5, 'readTimeout' => 60]);
    }
}
