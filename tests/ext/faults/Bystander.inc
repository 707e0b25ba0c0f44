<?php

declare(strict_types=1);

namespace Tests;

use Harness\{PhpProcess, Schema, Time, Wait};

require __DIR__ . '/../fixture.inc';

/** Reads a row of `item` that nobody writes, beside another process that keeps writing a third row. */
final class Bystander
{
    private const READ = 'SELECT shelf_id, qty FROM item WHERE id = 2';
    private const ROUNDS = 20;

    private readonly \SelectCache\Database $db;
    private readonly PhpProcess $neighbour;

    public function __construct(private readonly Schema $schema)
    {
        $this->db = $schema->database();
        $this->neighbour = otherProcess('Database', $schema->login());
        $this->letNeighbourWrite();
        awaitHit($schema, fn () => $this->db->query(self::READ));
    }

    public function letNeighbourWrite(): void
    {
        $this->neighbour->run('$door->execute("UPDATE item SET qty = qty + 1 WHERE id = 3")');
    }

    /** By the database's own log. */
    public function hits(): bool
    {
        $read = fn () => expect([['shelf_id' => 1, 'qty' => 0]], $this->db->query(self::READ), 'the unwritten row');

        return !str_contains(implode("\n", $this->schema->server->commandsDuring($read)), self::READ);
    }

    /** Gives the cache 2 s to recover, and tells how many reads are hits in the 80 s from then on. */
    public function hitsAfterRecovery(): string
    {
        Time::advance(2);
        $this->letNeighbourWrite();
        $this->hits();
        for ($round = $hits = 0; $round < self::ROUNDS; $round++) {
            $this->letNeighbourWrite();
            $hits += (int) $this->hits();
            Time::advance(4);
        }

        return "$hits of $round";
    }
}

/** Makes writes of the first row wait, until commitHeldWrite(). */
function lockRow(Schema $schema): void
{
    $schema->sql('BEGIN; ' . READ . ' FOR UPDATE');
}

/** Returns once the process's write of the first row waits for lockRow(). */
function beginHeldWrite(Schema $schema, PhpProcess $writer, string $sql = WRITE): void
{
    $writer->begin('$door->execute($sql)', ['sql' => $sql]);
    awaitStatement($schema, $sql);
}

/** The database goes on with a write whether or not its writer lives. */
function commitHeldWrite(Schema $schema, int $qty = 6): void
{
    $schema->sql('COMMIT');
    Wait::until(fn () => $schema->sql(READ) === [['qty' => $qty]], 'the commit');
}
