<?php

/** These take the place of PHP's own, which the site has in disable_functions. */

declare(strict_types=1);

function mysqli_init(): mysqli
{
    return new class extends mysqli {
        public function query(string $query, int $mode = MYSQLI_STORE_RESULT): mysqli_result|bool
        {
            $result = parent::query($query, $mode);
            $recorder = new Bench\Recorder($query);
            $rows = $result instanceof mysqli_result ? $result->fetch_all() : [];
            if ($rows !== []) {
                $result->data_seek(0);
            }
            $recorder->finish($rows);

            return $result;
        }
    };
}

function mysqli_query(mysqli $connection, string $query): mysqli_result|bool
{
    return $connection->query($query);
}
