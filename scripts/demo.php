<?php

/** Serves the demo shop until it is interrupted. */

declare(strict_types=1);

use Harness\{Cleanup, Scratch, ShopStack};

require __DIR__ . '/../tests/support/harness.inc';

$usage = "Usage: ./run demo [--port PORT]\n";
$options = getopt('h', ['port:', 'help'], $firstOperand);
if (isset($options['h']) || isset($options['help'])) {
    exit($usage);
}
$range = ['min_range' => 1, 'max_range' => 65535];
$port = filter_var($options['port'] ?? 8080, FILTER_VALIDATE_INT, ['options' => $range]);
if ($port === false || $firstOperand < $argc || $argc > ($options === [] ? 1 : 3)) {
    fwrite(STDERR, $usage);
    exit(2);
}
if (!Scratch::isFree($port)) {
    if (isset($options['port'])) {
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
$login = Scratch::file('shop.cnf', <<<INI
    [client]
    socket = $database->socket
    user = $database->user
    password = $database->password
    database = {$stack->schema->name}
    INI);
$client = $database->isMariaDb() ? 'mariadb' : 'mysql';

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
