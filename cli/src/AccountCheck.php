<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\Database;
use SelectCache\Exception;
use SelectCache\Hosts;

use function SelectCache\invalidateAll;
use function SelectCache\uncached;

/** Asks the extension what it would make of reads and writes under the application's account. None is run. */
final class AccountCheck
{
    private const MOST_TABLES = 200;
    private const MOST_NAMED = 5;

    /** The microseconds of a round trip to the database, once it has been reached. */
    public ?int $trip = null;

    public function __construct(private readonly Findings $findings)
    {
    }

    public function run(Login $login): void
    {
        try {
            self::leaveTheSite();
            $database = $login->database();
            $schema = $database->queryValue('SELECT DATABASE()');
            $this->trip = min(array_map(static fn (): int => self::timeTrip($database), range(1, Doctor::TRIPS)));
            $this->findings->fine('The database answers in ' . Text::duration($this->trip) . '.');
            if ($schema === null) {
                $this->findings->fail('The DSN names no schema.', 'Add dbname= to it.');
            } elseif (($obstacle = Hosts::foresee($database, 'SELECT 1')) !== null) {
                $this->findings->fail("Nothing is cached: $obstacle[cause].", 'Correct that on every host.');
            } else {
                $this->checkTables($database, (string) $schema);
            }
        } catch (Exception $error) {
            $this->findings->fail("MySQL: {$error->getMessage()}", Login::REMEDY);
        }
    }

    /**
     * In an empty namespace of its own, it sees a grant that the site's catalog is too old to have, and its statements
     * do not count as the site's. That lasts until the script ends, which is when they are reported.
     */
    private static function leaveTheSite(): void
    {
        $site = array_map(ini_get(...), ['selectcache.namespace', 'selectcache.servers', 'selectcache.clock_servers']);
        ini_set('selectcache.namespace', 'doctor-' . hash('xxh64', serialize($site)));
        ini_set('selectcache.require_follower', '0');
        invalidateAll();
    }

    private static function timeTrip(Database $database): int
    {
        $started = hrtime(true);
        uncached(static fn (): mixed => $database->queryValue('SELECT 1'));

        return intdiv(hrtime(true) - $started, 1000);
    }

    private function checkTables(Database $database, string $schema): void
    {
        $tables = $database->query('SHOW FULL TABLES');
        $checked = array_slice($tables, 0, self::MOST_TABLES);
        $obstacles = [];
        foreach (array_map(array_values(...), $checked) as [$table, $type]) {
            $name = self::quote((string) $table);
            foreach (["SELECT * FROM $name", ...($type === 'VIEW' ? [] : ["DELETE FROM $name"])] as $sql) {
                $obstacles[] = Hosts::foresee($database, $sql);
            }
        }
        $obstacles = array_column(array_filter($obstacles), null, 'cause');
        $ofGrants = array_filter($obstacles, static fn (array $obstacle): bool => $obstacle['lacksGrant']);
        if ($ofGrants !== []) {
            $grants = self::grants($database, array_unique(array_column($ofGrants, 'schema')));
            $steps = [...$grants, 'Then run selectcache flush, so that the site notices at once.'];
            $this->findings->fail(ucfirst(key($ofGrants)) . '.', 'Run as an administrator:', ...$steps);
        }
        foreach (array_slice(array_keys(array_diff_key($obstacles, $ofGrants)), 0, self::MOST_NAMED) as $cause) {
            $this->findings->warn("Not cached, or not precisely: $cause.", 'The manual tells what is not cached.');
        }
        if ($obstacles === []) {
            $which = (count($checked) < count($tables) ? 'first ' : '') . Text::counted(count($checked), 'table');
            $this->findings->fine("The account's grants will do for the $which of $schema.");
        }
    }

    /**
     * @param array<int, string> $schemas an empty one stands for the bodies of routines
     * @return list<string>
     */
    private static function grants(Database $database, array $schemas): array
    {
        $current = (string) $database->queryValue('SELECT CURRENT_USER()');
        $account = implode('@', array_map(self::quote(...), preg_split('/@(?=[^@]*$)/', $current)));
        $isMariaDb = str_contains((string) $database->queryValue('SELECT VERSION()'), 'MariaDB');
        $grant = static fn (string $schema): string => 'GRANT ' . match (true) {
            $schema !== '' => 'SELECT, SHOW VIEW, TRIGGER ON ' . self::asGranted($database, $schema) . '.*',
            $isMariaDb => 'SELECT ON mysql.proc',
            default => 'SHOW_ROUTINE ON *.*',
        } . " TO $account;";

        return array_values(array_map($grant, $schemas));
    }

    /**
     * In a GRANT, _ and % are wildcards unless they are escaped. Of two grants that match a schema the server heeds
     * only one, so another spelling than the account has already could take its rights away.
     */
    private static function asGranted(Database $database, string $schema): string
    {
        $exact = addcslashes($schema, '\\_%');
        $granted = $database->queryValue(
            'SELECT TABLE_SCHEMA FROM information_schema.SCHEMA_PRIVILEGES WHERE CAST(? AS BINARY) '
                . 'LIKE TABLE_SCHEMA ORDER BY LENGTH(TABLE_SCHEMA) DESC LIMIT 1',
            [$schema],
        );

        return self::quote((string) ($granted ?? $exact));
    }

    private static function quote(string $name): string
    {
        return '`' . str_replace('`', '``', $name) . '`';
    }
}
