<?php

/** What each application runs before it connects. Returns the options that one on PDO is to add. */

declare(strict_types=1);

if (isset($_SERVER['HTTP_X_DO_NOTHING'])) {
    exit;
}
if (get_cfg_var('bench.trace') === false) {
    return [];
}
require __DIR__ . '/recorder/Recorder.php';
require __DIR__ . '/recorder/RecordedStatement.php';
require __DIR__ . '/recorder/mysqli.php';

return [PDO::ATTR_STATEMENT_CLASS => [Bench\RecordedStatement::class]];
