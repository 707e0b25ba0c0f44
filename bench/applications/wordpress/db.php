<?php

/** A drop-in that records every SELECT for Bench\Applications\Trace, and changes none. */

declare(strict_types=1);

if (isset($_SERVER['HTTP_X_DO_NOTHING'])) {
    exit;
}
require __DIR__ . '/plugins.php';
if (getenv('BLOG_TRACE') === false) {
    return;
}

$GLOBALS['wpdb'] = new class (DB_USER, DB_PASSWORD, DB_NAME, DB_HOST) extends wpdb {
    private string $previous = '';

    public function query(mixed $query): int|bool
    {
        $result = parent::query($query);
        if (preg_match('/^\W*SELECT\b/i', $query)) {
            $info = extension_loaded('selectcache') ? SelectCache\lastQuery() : null;
            $record = [
                // FOUND_ROWS() is a different question after each statement.
                'sql' => $this->last_query . (str_contains($query, 'FOUND_ROWS()') ? " after $this->previous" : ''),
                'rows' => hash('xxh3', serialize($this->last_result)),
                'missed' => $info?->outcome->value === 'hit' ? null : ($info->reason ?? 'no cache'),
            ];
            file_put_contents(getenv('BLOG_TRACE'), json_encode($record) . "\n", FILE_APPEND);
            $this->previous = $this->last_query;
        }

        return $result;
    }
};
