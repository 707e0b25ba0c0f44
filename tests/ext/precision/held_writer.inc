<?php

declare(strict_types=1);

namespace Tests;

use Harness\{PhpProcess, Schema, Wait};

require __DIR__ . '/../fixture.inc';

/**
 * Has an otherProcess() write to the table item, and leaves it paused between the commit and its tick.
 *
 * @param \Closure $meanwhile runs when the statement has been sent, and has not yet changed anything
 */
function commitWithoutTick(Schema $schema, PhpProcess $writer, string $sql, \Closure $meanwhile): void
{
    $rows = $schema->sql('BEGIN; SELECT * FROM item FOR UPDATE');
    $writer->begin('$door->execute($sql)', ['sql' => $sql]);
    awaitStatement($schema, $sql);
    $writer->process->pause();
    $meanwhile();
    $schema->sql('COMMIT');
    Wait::until(fn () => $schema->sql('SELECT * FROM item') !== $rows, 'the commit');
}
