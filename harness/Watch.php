<?php

declare(strict_types=1);

namespace Harness;

use PDO;
use SelectCache\Database;

/** Tells which tables' cached reads a write sends back to the database. */
final class Watch
{
    private readonly Database $reader;
    private readonly PDO $direct;

    /**
     * @param list<CacheServer> $servers
     * @param list<string> $tables
     */
    public function __construct(private array $servers, private Schema $schema, private array $tables)
    {
        $this->reader = $schema->database();
        $this->direct = $schema->pdo();
    }

    /** Empties the servers first: the clocks of earlier writes would soon expire, and cause misses of their own. */
    public function warm(): void
    {
        array_map(fn (CacheServer $server) => $server->command('flush_all'), $this->servers);
        array_map($this->read(...), [...$this->tables, ...$this->tables]);
    }

    /** The tables that are no longer hits. One whose cached rows are wrong is marked STALE. */
    public function invalidated(): string
    {
        $names = [];
        foreach ($this->tables as $table) {
            if ($this->schema->server->countDuring(fn () => $this->read($table)) > 0) {
                $names[] = $table;
            }
        }
        $summary = $names === $this->tables ? 'everything' : (implode(' ', $names) ?: 'nothing');
        foreach ($this->tables as $table) {
            $rows = $this->direct->query("SELECT * FROM $table")->fetchAll(PDO::FETCH_ASSOC);
            $summary .= $this->read($table) === $rows ? '' : ", STALE $table";
        }

        return $summary;
    }

    /** Prints what a statement invalidates, and the grant that lastQuery() asks for. */
    public function report(Database $writer, string $sql): void
    {
        $this->warm();
        $writer->execute($sql);
        $grant = preg_match('/the ([A-Z][A-Za-z ]+ grants?)/', \SelectCache\lastQuery()->reason, $found);
        echo "$sql: ", $this->invalidated(), $grant ? " ($found[1])" : '', "\n";
    }

    /** @return list<array<string, mixed>> */
    private function read(string $table): array
    {
        return $this->reader->query("SELECT * FROM $table");
    }
}
