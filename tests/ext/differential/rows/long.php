<?php

/**
 * The differential test of rows, for a range of seeds. After `make`:
 * php tests/ext/differential/rows/long.php FIRST LAST [follower]
 */

declare(strict_types=1);

use Harness\{Cleanup, PhpProcess};

require __DIR__ . '/../../../../harness/autoload.php';

[$first, $last] = [filter_var($argv[1] ?? '', FILTER_VALIDATE_INT), filter_var($argv[2] ?? '', FILTER_VALIDATE_INT)];
if ($first === false || $last === false || !in_array(array_slice($argv, 3), [[], ['follower']], true)) {
    fwrite(STDERR, "Usage: php $argv[0] FIRST LAST [follower], where FIRST and LAST are whole numbers\n");
    exit(2);
}

Cleanup::onSignals();
$php = PhpProcess::start(['selectcache.mysqlnd' => 'all', 'selectcache.transactions' => 1]);
$verdict = $php->run(
    'require $game; return Differential\Rows\Game::run($seeds, $isFollowed)->verdict()',
    ['game' => __DIR__ . '/Game.inc', 'seeds' => range($first, $last), 'isFollowed' => isset($argv[3])],
);
$php->stop();
echo "$verdict\n";
exit(str_starts_with($verdict, 'no difference') ? 0 : 1);
