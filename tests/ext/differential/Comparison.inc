<?php

namespace Differential;

use Harness\DatabaseServer;

/**
 * Keeps reads warm, and after every change compares each with a direct read: one plain read of each table, so that
 * no missing tick goes unseen, and a slowly changing set of random ones.
 */
final class Comparison
{
    private const WATCHED = 5;

    public int $reads = 0;
    public int $hits = 0;

    /** @var list<array{Client, string, list<int>}> */
    private array $watched = [];

    /**
     * @param list<Client> $readers
     * @param float $patience seconds for which a read may lag; under the 5 for which a tick lives, so that
     *     no clock's expiry can hide a missing tick
     */
    public function __construct(
        private readonly DatabaseServer $server,
        private readonly Statements $sql,
        private readonly array $readers,
        private readonly float $patience,
    ) {
    }

    public function check(): void
    {
        if ($this->sql->chance(40)) {
            array_shift($this->watched);
        }
        while (count($this->watched) < self::WATCHED) {
            $this->watched[] = $this->newRead();
        }
        foreach (Statements::tables() as $index => $table) {
            $this->compare($this->readers[$index % 3], "SELECT * FROM $table", []);
        }
        foreach ($this->watched as $read) {
            $this->compare(...$read);
        }
        if ($this->sql->chance(5)) {
            $this->proveHit(...$this->sql->pick($this->watched));
        }
    }

    /** A read that invalidates everything would hide what the others are there to find, so it is made just once. */
    private function newRead(): array
    {
        $client = $this->sql->pick($this->readers);
        if ($this->sql->chance(10)) {
            $this->compare($client, ...$this->sql->from([...Statements::CALLING_READS, 'SELECT * FROM <view>']));
        }
        $templates = Statements::READS;
        if ($client->login[1] === 'narrow') {
            $templates = str_replace('<source>', '<table>', $templates);
        }

        return [$client, ...$this->sql->from($templates)];
    }

    public function compare(Client $client, string $sql, array $parameters): void
    {
        $deadline = microtime(true) + $this->patience;
        do {
            $isLastTry = microtime(true) >= $deadline;
            [$answer, $outcome, $reason] = $client->read($sql, $parameters);
            $direct = $client->readDirectly($sql, $parameters);
        } while ($answer !== $direct && !$isLastTry);
        if ($answer !== $direct) {
            throw new \RuntimeException(implode("\n", [
                "$client->name: $sql " . json_encode($parameters),
                "$outcome ($reason): " . implode(' ', (array) $answer),
                'direct: ' . implode(' ', (array) $direct),
            ]));
        }
        $this->reads++;
        $this->hits += (int) ($outcome === 'hit' && is_array($answer));
    }

    /** The floor on hits counts what lastQuery() says, so some of its hits are put to the database's counter. */
    private function proveHit(Client $client, string $sql, array $parameters): void
    {
        $selects = $this->server->countDuring(function () use ($client, $sql, $parameters, &$outcome) {
            [$answer, $outcome] = $client->read($sql, $parameters);
            $outcome = is_array($answer) ? $outcome : 'error';
        });
        if ($outcome === 'hit' && $selects > 0 && $this->patience === 0.0) {
            throw new \RuntimeException("A hit reached the database: $sql");
        }
    }
}
