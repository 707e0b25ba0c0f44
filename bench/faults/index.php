<?php

/** The pages of `./run bench faults`. They use plain PDO, so that the same code runs without the extension. */

declare(strict_types=1);

$pdo = new PDO(getenv('BENCH_DSN'), getenv('BENCH_USER'), getenv('BENCH_PASSWORD'), [PDO::ATTR_PERSISTENT => true]);
$numbers = range((int) $_GET['from'], (int) $_GET['from'] + (int) $_GET['count'] - 1);

$read = static fn (int $id): array => $pdo->query("SELECT * FROM item WHERE id = $id")->fetchAll();
$write = static fn (int $id): int => $pdo->exec("UPDATE item SET views = views + 1 WHERE id = $id");
$writeAndTell = static function (int $id) use ($write): int {
    file_put_contents(getenv('BENCH_PID_FILE'), getmypid());

    return $write($id);
};
$readTable = static fn (int $table): array => $pdo->query("SELECT * FROM t$table WHERE id = 1")->fetchAll();
$writeTable = static fn (int $table): int => $pdo->exec("REPLACE INTO t$table VALUES (1)");

$computed = false;
$readAll = static function () use ($read, $numbers, &$computed): int {
    $computed = true;

    return count(array_merge(...array_map($read, $numbers)));
};

$start = hrtime(true);
match (strtok($_SERVER['REQUEST_URI'], '?')) {
    '/read' => $readAll(),
    '/memoize' => SelectCache\memoize('items', $readAll),
    '/write' => array_map($write, $numbers),
    '/write-and-tell' => array_map($writeAndTell, $numbers),
    '/read-tables' => array_map($readTable, $numbers),
    '/write-tables' => array_map($writeTable, $numbers),
};
echo json_encode(['ms' => (hrtime(true) - $start) / 1e6, 'computed' => $computed]);
