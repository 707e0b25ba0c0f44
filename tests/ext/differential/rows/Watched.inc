<?php

declare(strict_types=1);

namespace Differential\Rows;

use Harness\Door;
use SelectCache\{DatabaseException, Outcome, QueryInfo};

/** A read that is kept warm on one connection, or a memoized value that is made of reads and of other such values. */
final class Watched
{
    /** How long the history was when the read last agreed with the database. */
    public int $checkedAt = 0;
    /** Whether a write has changed rows of one of its tables since. */
    public bool $isThreatened = false;
    public bool $wasHit = false;
    /** What became of its latest cached read. */
    public ?QueryInfo $info = null;
    /** How many levels of memoized values it has: 0 for a plain read. */
    public readonly int $depth;

    private ?QueryInfo $lastQuery = null;
    private readonly string $key;

    /** @param Read|non-empty-list<self> $source */
    public function __construct(private readonly Read|array $source, public readonly Door $door)
    {
        $this->key = bin2hex(random_bytes(8));
        $this->depth = is_array($source) ? 1 + max(array_column($source, 'depth')) : 0;
    }

    public function __toString(): string
    {
        return is_array($this->source)
            ? "memoize(\n" . implode("\n", $this->source) . "\n)"
            : "{$this->door->name}: {$this->source->sql} "
                . json_encode($this->source->parameters, JSON_INVALID_UTF8_SUBSTITUTE);
    }

    /** @return list<string>|int the rows, or an error number */
    public function cached(): array|int
    {
        $answer = self::attempt(fn () => $this->rows(isDirect: false));
        $this->info = $this->depth > 0 ? \SelectCache\lastMemo() : $this->lastQuery;
        $this->wasHit = is_array($answer) && $this->info->outcome === Outcome::Hit;

        return $answer;
    }

    /**
     * On the same connection, since its settings and its transaction are part of the answer.
     *
     * @return list<string>|int
     */
    public function direct(): array|int
    {
        return self::attempt(fn () => \SelectCache\uncached(fn () => $this->rows(isDirect: true)));
    }

    /** @return list<string>|int */
    private static function attempt(\Closure $rows): array|int
    {
        try {
            return $rows();
        } catch (DatabaseException | \PDOException | \mysqli_sql_exception $error) {
            return Door::errorCode($error);
        }
    }

    /** @return list<string> */
    private function rows(bool $isDirect): array
    {
        if ($this->source instanceof Read) {
            return $this->query($this->source, $isDirect);
        }
        $compute = fn () => array_merge(...array_map(static fn (self $part) => $part->rows($isDirect), $this->source));

        return $isDirect ? $compute() : \SelectCache\memoize($this->key, $compute);
    }

    /** @return list<string> */
    private function query(Read $read, bool $isDirect): array
    {
        $spell = static fn (array $row) => implode(',', array_map(self::spell(...), $row));
        $rows = array_map($spell, $this->door->query($read->sql, $read->parameters));
        $this->lastQuery = \SelectCache\lastQuery();
        if ($isDirect && $this->lastQuery->outcome === Outcome::Hit) {
            throw new \LogicException("A direct read was a hit: $this");
        }
        $read->isOrdered || sort($rows, SORT_STRING);
        if (str_contains($read->sql, 'SQL_CALC_FOUND_ROWS')) {
            $rows[] = 'found ' . $this->door->value('SELECT FOUND_ROWS()');
        }

        return $rows;
    }

    private static function spell(int|float|string|null $value): string
    {
        return is_string($value) ? "'" . addcslashes($value, "\0..\37'\\") . "'" : (string) ($value ?? 'NULL');
    }
}
