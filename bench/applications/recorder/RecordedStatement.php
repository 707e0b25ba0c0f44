<?php

declare(strict_types=1);

namespace Bench;

use PDO;

/** For PDO::ATTR_STATEMENT_CLASS. A result is known only once the application has fetched it. */
final class RecordedStatement extends \PDOStatement
{
    private ?Recorder $recorder = null;
    private array $bound = [];
    private array $rows = [];

    public function __destruct()
    {
        $this->recorder?->finish($this->rows);
    }

    public function bindValue(string|int $param, mixed $value, int $type = PDO::PARAM_STR): bool
    {
        $this->bound[$param] = $value;

        return parent::bindValue($param, $value, $type);
    }

    public function execute(?array $params = null): bool
    {
        $this->recorder?->finish($this->rows);
        $succeeded = parent::execute($params);
        [$this->recorder, $this->rows] = [new Recorder($this->queryString, $params ?? $this->bound), []];

        return $succeeded;
    }

    public function fetch(int $mode = PDO::FETCH_DEFAULT, mixed ...$cursor): mixed
    {
        $this->recorder ??= new Recorder($this->queryString); // PDO::query() does not call execute()

        return $this->rows[] = parent::fetch($mode, ...$cursor);
    }

    public function fetchAll(int $mode = PDO::FETCH_DEFAULT, mixed ...$arguments): array
    {
        $this->recorder ??= new Recorder($this->queryString); // PDO::query() does not call execute()

        return $this->rows[] = parent::fetchAll($mode, ...$arguments);
    }
}
