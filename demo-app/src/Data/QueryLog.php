<?php

declare(strict_types=1);

namespace Shop\Data;

use SelectCache\Outcome;
use SelectCache\QueryInfo;

use function SelectCache\lastQuery;

/** The statements of one request, for the bar. */
final class QueryLog
{
    /** @var list<array{sql: string, parameters: list<int|string>, info: QueryInfo}> */
    public array $statements = [];

    /** @param list<int|string> $parameters */
    public function recordLastQuery(string $sql, array $parameters): void
    {
        $this->statements[] = ['sql' => $sql, 'parameters' => $parameters, 'info' => lastQuery()];
    }

    public function total(): int
    {
        return count($this->statements);
    }

    public function hits(): int
    {
        $outcomes = array_column(array_column($this->statements, 'info'), 'outcome');

        return count(array_keys($outcomes, Outcome::Hit, strict: true));
    }

    public function sentToDatabase(): int
    {
        return $this->total() - $this->hits();
    }
}
