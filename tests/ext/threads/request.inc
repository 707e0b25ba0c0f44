<?php

/** One request of host.c. Each thread counts up in its own row, and reads everyone's. It prints one line. */

declare(strict_types=1);

use SelectCache\{Cache, Database, Outcome};

use function SelectCache\{beginRequest, lastMemo, memoize, stats};

$login = json_decode(getenv('LOGIN'));
$db = new Database(...$login, options: ['persistent' => true]);
// PHP 8.2 itself crashes at shutdown on a persistent link of a thread that has not freed its state.
$pdo = new PDO(...$login, options: [PDO::ATTR_PERSISTENT => THREAD % 2 === 0, PDO::ATTR_EMULATE_PREPARES => false]);
$cache = new Cache();
$throughPdo = function (string $sql, array $parameters) use ($pdo) {
    ($statement = $pdo->prepare($sql))->execute($parameters);

    return $statement->fetchColumn();
};
$misses = 0;
if (REQUEST === 0) {
    memoize('slow', fn () => usleep(300_000));
    $misses = (int) (lastMemo()->outcome === Outcome::Miss);
}
if (REQUEST % 4 === 0) {
    beginRequest();
    beginRequest();
}
if (REQUEST % 5 === 0) {
    ini_set('selectcache.ttl', (string) (100 + THREAD));
    (REQUEST % 2 ? $db->execute(...) : $throughPdo)('UPDATE counter SET n = ? WHERE id = ?', [REQUEST + 1, THREAD]);
    $cache->set('written ' . THREAD, REQUEST + 1);
}

$stale = 0;
foreach (range(0, (int) getenv('THREADS') - 1) as $id) {
    $least = $cache->get("written $id", 0);
    $sql = 'SELECT n, n / 2e0 AS half FROM counter WHERE id = ?';
    $stale += (int) ($db->query($sql, [$id])[0]['n'] < $least);
    $stale += (int) ($throughPdo($sql, [$id]) < $least);
    $stale += (int) (memoize("counter $id", fn () => $db->queryValue($sql, [$id])) < $least);
}
// These go round the host tier several times.
$bulk = (new Random\Randomizer(new Random\Engine\Mt19937(REQUEST % 50)))->getBytes(50_000);
$wrong = (int) (memoize('bulk ' . REQUEST % 50, fn () => $bulk) !== $bulk);
$ttl = (int) ini_get('selectcache.ttl') - (REQUEST % 5 ? 300 : 100 + THREAD);
echo json_encode(compact('stale', 'ttl', 'misses', 'wrong') + stats()) . "\n";
