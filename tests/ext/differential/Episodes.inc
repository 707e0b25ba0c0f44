<?php

namespace Differential;

use Harness\PhpProcess;

/**
 * Steps whose outcome depends on what their connection did just before, so that a direct read on it would not show a
 * fault. Each has a new connection that caches inside transactions, and a PHP without the extension as its witness.
 */
final class Episodes
{
    /** @param \Closure(Client, string): void $change runs a statement, and compares the watched reads */
    public function __construct(
        private readonly Statements $sql,
        private readonly Comparison $comparison,
        private readonly PhpProcess $process,
        private readonly Client $witness,
        private readonly \Closure $change,
    ) {
    }

    /** The new connection has the door and the account of $writer, which makes the changes around it. */
    public function play(Client $writer): void
    {
        $client = new Client("another {$writer->name}", $this->process, $writer->door, $writer->login);
        $episode = $this->sql->pick([$this->moveKey(...), $this->readNothing(...), $this->ask(...)]);
        $episode($client, $writer, $this->sql->pick(Statements::tables()));
    }

    /** The transaction sees a row under its old key and under its new one. */
    private function moveKey(Client $client, Client $writer, string $table): void
    {
        $total = "SELECT COUNT(*) AS n, SUM(v) AS total FROM $table";
        $id = $this->sql->text('<id>');
        $this->comparison->compare($client, "SELECT * FROM $table", []);
        ($this->change)($client, 'START TRANSACTION WITH CONSISTENT SNAPSHOT');
        ($this->change)($writer, "UPDATE IGNORE $table SET id = 20 - id WHERE id IN ($id, 20 - $id)");
        ($this->change)($client, $this->sql->text("UPDATE $table SET s = '<new>'"));
        $this->comparison->compare($client, $total, []);
        ($this->change)($client, 'ROLLBACK');
        $this->comparison->compare($client, $total, []);
    }

    /** The first read opens no snapshot, so the second shows the write. */
    private function readNothing(Client $client, Client $writer, string $table): void
    {
        $nothing = $this->sql->text("SELECT {v|COUNT(*)} FROM $table {WHERE 0 = 1|WHERE id = NULL|LIMIT 0}");
        $rows = "SELECT CONCAT(id, ' ', v) AS row_text FROM $table";
        $this->comparison->compare($client, $nothing, []);
        $client->run('BEGIN');
        ($this->change)($client, $nothing);
        ($this->change)($writer, $this->sql->text("UPDATE $table SET v = <new>"));
        self::expect($this->witness->run($rows), $client->run($rows), $rows);
        ($this->change)($client, 'COMMIT');
    }

    private function ask(Client $client, Client $writer, string $table): void
    {
        $count = count($this->witness->run("SELECT id FROM $table"));
        $told = static fn (int $count) => [serialize(['told' => (string) $count])];
        $affected = is_array($client->run($this->sql->text("UPDATE $table SET v = <new>"))) ? $count : -1;
        self::expect($told($affected), $client->run('CALL tell(FALSE)'), "ROW_COUNT() after an update of $table");
        foreach (['CALL tell(FALSE)' => -1, 'CALL tell(TRUE)' => $count] as $question => $answer) {
            $this->comparison->compare($client, "SELECT id FROM $table", []);
            // These leave other counts than the read would.
            $client->run('SELECT 1 LIMIT 0');
            $client->run('DO 0');
            $client->run("SELECT id FROM $table");
            self::expect($told($answer), $client->run($question), "$question after a read of $table");
        }
    }

    private static function expect(array|int $expected, array|int $answer, string $what): void
    {
        if ($answer !== $expected) {
            throw new \RuntimeException("$what: " . json_encode($answer) . ' in place of ' . json_encode($expected));
        }
    }
}
