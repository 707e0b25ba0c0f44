<?php

declare(strict_types=1);

namespace Tests;

use Harness\{Door, Schema};

require __DIR__ . '/../fixture.inc';

/** Tickets in six projects, whose open ones are counted, and writes that name only a ticket. */
final class OldRows
{
    public const CLOSE = "UPDATE ticket SET state = 'done' WHERE id = ?";
    public const COUNT = "SELECT COUNT(*) FROM ticket WHERE project = ? AND state = 'open'";

    private const ROWS = 'INSERT ticket (id, project) VALUES (1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6), (7, NULL)';

    private static int $namespaces = 0;

    /** A connection avoids for a while what it has tried in vain to change, so another one reads. */
    private readonly Door $reader;

    public function __construct(private readonly Schema $schema, private readonly Door $door)
    {
        $this->reader = Door::open($door->name, $schema->login());
    }

    public static function table(string $key = 'INT', string $engine = 'InnoDB'): string
    {
        return "CREATE TABLE ticket (id $key PRIMARY KEY, project INT, state ENUM('open', 'done') DEFAULT 'open')
            ENGINE $engine;";
    }

    /** MySQL has no such setting. */
    public function hasStrictSnapshots(): bool
    {
        return $this->schema->sql("SHOW VARIABLES LIKE 'innodb_snapshot_isolation'") !== [];
    }

    /** The first rows, with warm counts, on a host that has seen no write. */
    public function forget(): void
    {
        ini_set('selectcache.namespace', 'old' . ++self::$namespaces);
        $this->restore();
    }

    /** The same, on one that has seen this write make the counts miss needlessly. */
    public function teach(string $write, int|string $id = 1): void
    {
        $this->forget();
        $this->commit($write, $id);
        $this->counts();
        $this->restore();
    }

    /** Returns how many SELECTs it cost. */
    public function commit(string $write, int|string $id): int
    {
        $this->door->execute('BEGIN');
        $selects = $this->schema->server->countDuring(fn () => $this->door->execute($write, [$id]));
        $this->door->execute('COMMIT');

        return $selects;
    }

    /** Each project's count, with a star if that reached the database. */
    public function counts(): string
    {
        return implode(' ', array_map(function (int $project): string {
            $selects = $this->schema->server->countDuring(function () use ($project, &$count): void {
                $count = $this->reader->value(self::COUNT, [$project]);
            });

            return $count . ($selects > 0 ? '*' : '');
        }, range(1, 6)));
    }

    private function restore(): void
    {
        $this->door->execute('DELETE FROM ticket');
        $this->door->execute(self::ROWS);
        $this->counts();
    }
}
