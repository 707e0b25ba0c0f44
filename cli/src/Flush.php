<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\Database;
use SelectCache\DatabaseException;
use SelectCache\Hosts;

use function SelectCache\invalidate;
use function SelectCache\invalidateAll;
use function SelectCache\uncached;

/** selectcache flush. Only the database can tell whether a name is a table, and which tables a view reads. */
final class Flush
{
    private const UNCHECKED = "A mistyped name goes unnoticed, and a view's base tables stay cached.";

    /** @param list<string> $names */
    public static function run(array $names, ?Login $login): int
    {
        if ($names === []) {
            return self::conclude(invalidateAll(), 'everything');
        }
        $database = $login?->database(); // the extension asks whatever connection there is
        $exists = array_map(Hosts::hasTable(...), $names);
        $missing = array_intersect_key($names, array_flip(array_keys($exists, false, strict: true)));
        $unchecked = array_intersect_key($names, array_flip(array_keys($exists, null, strict: true)));
        $rest = array_diff_key($names, $missing);

        $isDone = $rest !== [] && invalidate(...$rest);
        $status = $rest === [] ? 1 : self::conclude($isDone, 'any reads of ' . implode(', ', $rest));
        foreach ($missing as $name) {
            $status = Outcome::fail("$name was not invalidated: the account sees no table or view of that name");
        }
        if ($isDone && $unchecked !== [] && $database === null) {
            echo 'The database was not asked, since --dsn was not given. ', self::UNCHECKED, "\n";
        } elseif ($isDone && $unchecked !== []) {
            $status = Outcome::fail('the database did not confirm ' . implode(', ', $unchecked) . '. '
                . self::UNCHECKED . ' ' . self::whyUnchecked($database));
        }

        return $status;
    }

    private static function conclude(bool $isDone, string $what): int
    {
        return $isDone
            ? Outcome::confirm("Invalidated $what in")
            : Outcome::fail('nothing was invalidated: ' . (Hosts::fault() ?? 'no clock server confirmed it'));
    }

    private static function whyUnchecked(Database $database): string
    {
        try {
            uncached(static fn (): mixed => $database->queryValue('SELECT 1'));
        } catch (DatabaseException $error) {
            return "MySQL: {$error->getMessage()}. " . Login::REMEDY;
        }

        return 'Run selectcache doctor with the same options.';
    }
}
