<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\Database;
use SelectCache\Exception;
use SelectCache\Hosts;

/** Asks the extension what it would make of reads and writes under the application's account. None is run. */
final class AccountCheck
{
    private const LACKS_GRANT = '/^the account needs |(needs|without) the [A-Z]+ grant/';
    private const MOST_TABLES = 200;
    private const MOST_NAMED = 5;

    public function __construct(private readonly Findings $findings)
    {
    }

    public function run(string $dsn, ?string $user): void
    {
        try {
            $password = getenv()['SELECTCACHE_PASSWORD'] ?? null;
            $database = new Database($dsn, $user, $password, ['connectTimeout' => 5, 'readTimeout' => 60]);
            $schema = $database->queryValue('SELECT DATABASE()');
            if ($schema === null) {
                $this->findings->fail('The DSN names no schema.', 'Add dbname= to it.');

                return;
            }
            if (($obstacle = Hosts::foresee($database, 'SELECT 1')) !== null) {
                $this->findings->fail("Nothing is cached: $obstacle.", 'Correct that on every host.');

                return;
            }
            $this->checkTables($database, (string) $schema);
        } catch (Exception $error) {
            $this->findings->fail("MySQL: {$error->getMessage()}", 'Check --dsn, --user and SELECTCACHE_PASSWORD.');
        }
    }

    private function checkTables(Database $database, string $schema): void
    {
        $tables = array_slice($database->query('SHOW FULL TABLES'), 0, self::MOST_TABLES);
        $obstacles = [];
        foreach (array_map(array_values(...), $tables) as [$table, $type]) {
            $name = self::quote((string) $table);
            foreach (["SELECT * FROM $name", ...($type === 'VIEW' ? [] : ["DELETE FROM $name"])] as $sql) {
                $obstacles[] = Hosts::foresee($database, $sql);
            }
        }
        $obstacles = array_unique(array_filter($obstacles));
        $ofGrants = preg_grep(self::LACKS_GRANT, $obstacles);
        if ($ofGrants !== []) {
            $grant = 'GRANT SELECT, SHOW VIEW, TRIGGER ON ' . self::quote($schema) . '.*';
            $this->findings->fail(ucfirst(reset($ofGrants)) . '.', "Run: $grant TO the account.");
        }
        foreach (array_slice(array_diff($obstacles, $ofGrants), 0, self::MOST_NAMED) as $obstacle) {
            $this->findings->warn("Not cached, or not precisely: $obstacle.", 'See "Freshness" in the manual.');
        }
        if ($obstacles === []) {
            $this->findings->fine("The account's grants will do for the " . count($tables) . " tables of $schema.");
        }
    }

    private static function quote(string $name): string
    {
        return '`' . str_replace('`', '``', $name) . '`';
    }
}
