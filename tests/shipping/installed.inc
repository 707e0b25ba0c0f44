<?php

/** What the installation tests share: a copy of the project to install from, and the proof that it works. */

require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, PhpProcess, Process, Programs, Schema, Scratch};

/** A clone of the last commit, outside the checkout. */
function freshClone(): string
{
    $clone = Scratch::folder() . '/selectcache';
    Process::run(['git', 'clone', '--quiet', 'file://' . Programs::root(), $clone]);

    return $clone;
}

/** Runs shell commands as a user would type them, without the suite's build folder. */
function shell(string $folder, string $commands): string
{
    return Process::run(['env', '-C', $folder, '-u', 'BUILD', 'sh', '-ec', $commands]);
}

/** Prints how many SELECTs the database sees when a query is repeated through the installed files. */
function repeatQuery(string $extension, ?string $server = null): void
{
    putenv("SELECTCACHE_EXTENSION=$extension");
    $schema = Schema::create('CREATE TABLE item (qty INT); INSERT INTO item VALUES (5)');
    $address = CacheServer::start(program: $server)->address;
    $php = PhpProcess::start(['selectcache.servers' => $address, 'selectcache.timeout_ms' => 5000]);
    $php->run('$db = new SelectCache\Database(...$login)', ['login' => $schema->login()]);
    $read = fn () => $php->run('return $db->query("SELECT qty FROM item")');
    echo json_encode($read()), ', then ', $schema->server->countDuring($read), " SELECTs\n";
}
