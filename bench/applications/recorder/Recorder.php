<?php

declare(strict_types=1);

namespace Bench;

/** Writes the file that Applications\Trace reads: what became of each statement, and a hash of its rows. */
final class Recorder
{
    private readonly int $time;
    private readonly ?\SelectCache\QueryInfo $info;

    /** For the statement that has just run. */
    public function __construct(private readonly string $sql, private readonly array $parameters = [])
    {
        $this->time = hrtime(true);
        $this->info = \SelectCache\lastQuery();
    }

    public function finish(array $rows): void
    {
        $record = [
            'time' => $this->time,
            'sql' => $this->sql,
            'parameters' => $this->parameters,
            'rows' => hash('xxh3', serialize($rows)),
            'outcome' => $this->info->outcome->value,
            'reason' => $this->info->reason,
            'tables' => $this->info->tables,
        ];
        file_put_contents(get_cfg_var('bench.trace'), base64_encode(serialize($record)) . "\n", FILE_APPEND);
    }
}
