<?php

declare(strict_types=1);

namespace Tests\Catalog;

require __DIR__ . '/../ext/fixture.inc';

use Harness\{PhpProcess, Schema, Wait, Watch};
use SelectCache\Database;

/** Leaves behind every record, and the ticks that earlier writes would repeat some seconds later. */
function startCold(): void
{
    static $count = 0;
    ini_set('selectcache.namespace', 'cold' . ++$count);
}

function report(Watch $watch, Database $writer, string $sql): void
{
    startCold();
    $watch->report($writer, $sql);
}

/** Runs $work while `$create SELECT ...`, made behind the cache's back, holds its table's exclusive lock. */
function whileCreating(Schema $schema, string $create, callable $work): void
{
    $sql = "$create SELECT GET_LOCK('creation', 60) AS id";
    $schema->sql("DO GET_LOCK('creation', 60)");
    $creator = PhpProcess::withoutExtension();
    $creator->begin('(new PDO(...$login))->exec($sql)', ['login' => $schema->login(), 'sql' => $sql]);
    Wait::until(
        fn () => in_array('User lock', array_column($schema->sql('SHOW PROCESSLIST'), 'State')),
        'the creation to wait',
    );
    try {
        $work();
    } finally {
        $schema->sql("DO RELEASE_LOCK('creation')");
        $creator->finish();
    }
}

/** An account with every right on the schemas and none on the server, so without PROCESS. */
function tenant(Schema $schema, string $name, string ...$others): array
{
    $schema->sql("CREATE USER $name IDENTIFIED BY 'secret'");
    foreach ([$schema->name, ...$others] as $granted) {
        $schema->sql("GRANT ALL ON $granted.* TO $name");
    }

    return [$schema->dsn, $name, 'secret'];
}

/**
 * The statements that loaded a table's record while $work ran.
 *
 * @return list<string>
 */
function loadsDuring(Schema $schema, callable $work): array
{
    return array_values(preg_grep('/information_schema\.TRIGGERS/', $schema->server->commandsDuring($work)));
}
