<?php

require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, PhpProcess, Schema, Time};

/**
 * Plays a story with the cache and without it, each on a schema of its own, and prints how they compare.
 * The file returns a function that takes a login and gives [the steps by name, the reads to make after each].
 */
function compareStory(string $file): void
{
    Time::control();
    CacheServer::cluster(2);
    $start = function (PhpProcess $php, string $name) use ($file) {
        $schema = Schema::create(name: $name);
        $login = ['port' => $schema->server->port, 'schema' => $name, 'password' => $schema->password];
        // The libraries are older than some PHPs that they run on.
        $php->run('error_reporting(E_ALL & ~E_DEPRECATED); [$steps, $reads] = (require $file)(...$login)', [
            'file' => $file,
            'login' => $login + ['user' => $schema->user],
        ]);

        return $schema->server;
    };
    $start($direct = PhpProcess::withoutExtension(), 'direct');
    $ini = ['selectcache.mysqlnd' => 'all', 'selectcache.ttl' => 3600];
    $server = $start($cached = PhpProcess::start($ini), 'cached');

    $previous = null;
    foreach ($direct->run('return array_keys($steps)') as $step) {
        $play = fn (PhpProcess $php) => $php->run('return json_encode([$steps[$step](), $reads()])', ['step' => $step]);
        $read = fn (PhpProcess $php) => $php->run('return json_encode($reads())');
        [$expected, $got, $rows] = [$play($direct), $play($cached), $read($direct)];

        $again = [$read($cached)];
        Time::passRepeats();
        $again[] = $read($cached);
        $sent = $server->commandsDuring(function () use ($read, $cached, &$again) {
            $again[] = $read($cached);
        });
        // It has no reply, so the database may log the last round's late. This round's would follow a Prepare.
        $sent = array_diff($sent, ['Close stmt']);
        $same = $got === $expected && array_unique($again) === [$rows];
        echo "$step: ", $rows === $previous ? 'unchanged' : 'changed', ', ', $same ? 'same' : "$got, not $expected";
        echo ', ', $sent === [] ? 'then hits' : implode("\n", $sent), "\n";
        $previous = $rows;
    }
}
