<?php

/** What the tests of faults and stampedes add to the fixture. */

declare(strict_types=1);

require __DIR__ . '/fixture.inc';

use Harness\{Door, PhpProcess, Schema, Scratch, Wait};

const READ = Tests\READ;

/** Also sends the extension's log to a file, since these tests give it much to report. */
function item_schema(string $name = 'test'): Schema
{
    ini_get('error_log') || ini_set('error_log', Scratch::file('log', ''));

    return Schema::create(Tests\TABLES, $name);
}

function write(int $qty): string
{
    return "UPDATE item SET qty = $qty WHERE id = 1";
}

/** @return array<string, Door> */
function doors(Schema $schema): array
{
    return array_map(fn ($name) => Door::open($name, $schema->login()), array_combine(Door::names(), Door::names()));
}

/**
 * Another process with this one's log, whose steps can use `$door`.
 *
 * @param array{string, string, string} $login
 * @param array<string, scalar> $ini
 */
function other_process(string $door, array $login, array $ini = []): PhpProcess
{
    $process = PhpProcess::start($ini + ['error_log' => ini_get('error_log')]);
    $process->run('$door = Harness\Door::open($name, $login)', ['name' => $door, 'login' => $login]);

    return $process;
}

/** Reads until the database is left alone. */
function warm(Schema $schema, Door $door, string $sql = READ): void
{
    Wait::until(fn () => $schema->server->countDuring(fn () => $door->query($sql)) === 0, "a hit through $door->name");
}

/** Waits until the database is running the statement, which a lock then holds up. */
function await_statement(Schema $schema, string $sql): void
{
    $runsIt = fn (array $thread) => $thread['Info'] === $sql && in_array($thread['Command'], ['Query', 'Execute']);
    Wait::until(fn () => array_filter($schema->sql('SHOW FULL PROCESSLIST'), $runsIt), "the database to run $sql");
}

/** Prints nothing unless the values differ. */
function expect(mixed $expected, mixed $actual, string $what): void
{
    if ($actual !== $expected) {
        echo "$what: expected ", json_encode($expected), ', got ', json_encode($actual), "\n";
    }
}
