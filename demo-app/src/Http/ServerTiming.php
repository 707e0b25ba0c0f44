<?php

declare(strict_types=1);

namespace Shop\Http;

use Shop\Data\QueryLog;

/** The header from which public/bar.js and public/compare.js learn what a visit took. */
final class ServerTiming
{
    /** The header is made as the headers leave, so that it replaces the one that a stored page brings along. */
    public static function arrange(Request $request, QueryLog $log): void
    {
        header_register_callback(static fn () => header(sprintf(
            'Server-Timing: page;dur=%.3F, queries;desc=%d, database;desc=%d%s',
            $request->elapsedMilliseconds(),
            $log->total(),
            $log->sentToDatabase(),
            preg_grep('/^Age:/', headers_list()) === [] ? '' : ', stored',
        )));
    }
}
