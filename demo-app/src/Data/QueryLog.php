<?php

declare(strict_types=1);

namespace Shop\Data;

use SelectCache\Outcome;
use SelectCache\QueryInfo;

use function SelectCache\lastMemo;
use function SelectCache\lastQuery;

/** The statements and fragments of one request, for the bar. */
final class QueryLog
{
    /** @var list<array{sql: string, parameters: list<int|string>, info: QueryInfo}> */
    public array $statements = [];

    /** @var array<string, QueryInfo> by name */
    public array $fragments = [];

    /** @param list<int|string> $parameters */
    public function recordLastQuery(string $sql, array $parameters): void
    {
        $this->statements[] = ['sql' => $sql, 'parameters' => $parameters, 'info' => lastQuery()];
    }

    public function recordLastFragment(string $name): void
    {
        $this->fragments[$name] = lastMemo();
    }

    public function fragmentHits(): int
    {
        return self::countHits($this->fragments);
    }

    public function total(): int
    {
        return count($this->statements);
    }

    public function hits(): int
    {
        return self::countHits(array_column($this->statements, 'info'));
    }

    public function sentToDatabase(): int
    {
        return $this->total() - $this->hits();
    }

    /** @param array<QueryInfo> $infos */
    private static function countHits(array $infos): int
    {
        return count(array_keys(array_column($infos, 'outcome'), Outcome::Hit, strict: true));
    }
}
