<?php

/** Serves the demo shop until it is interrupted. Usage: php scripts/demo.php [PORT] */

declare(strict_types=1);

use Harness\{Cleanup, Scratch, ShopStack};

require __DIR__ . '/../harness/autoload.php';

$port = (int) ($argv[1] ?? 8080);
if (!Scratch::isFree($port)) {
    if (isset($argv[1])) {
        fwrite(STDERR, "Cannot listen on port $port: it is taken, or needs root. Choose another.\n");
        exit(1);
    }
    $port = Scratch::port();
}

Cleanup::onSignals();
$stack = ShopStack::start(follower: true, progress: static fn (string $step) => print("$step\n"));
$web = $stack->serve(port: $port);
Cleanup::add(static fn () => print("\nStopping\n"));

$database = $stack->schema->server;
$client = $database->isMariaDb() ? 'mariadb' : 'mysql';
// MariaDB 11's client insists on TLS otherwise. Only that client reads the group client-mariadb.
$login = Scratch::file('shop.cnf', <<<INI
    [client]
    socket = $database->socket
    user = $database->user
    password = $database->password
    database = {$stack->schema->name}
    [client-mariadb]
    skip-ssl
    INI);

echo <<<TEXT

    The shop is at $web->url

    Change a price behind its back, then reload $web->url/product/1:
      $client --defaults-file=$login -e 'UPDATE products SET price = 9.99 WHERE id = 1'
    Take one of the three cache servers away:
      kill {$stack->servers[0]->process->pid}

    Ctrl-C stops everything.

    TEXT;

while (true) {
    sleep(3600);
}
