--TEST--
A transaction waits for the cache servers once for its hits, once for its writes, and never for reads that cannot hit
--INI--
selectcache.transactions=1
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{PhpProcess, Programs};
use Tests\Fixture;

use function Tests\{expect, write};

use const Tests\READ;

$schema = Fixture::schema('CREATE TABLE other (n INT); INSERT INTO other VALUES (1)');
$page = PhpProcess::start(['selectcache.clock_reuse_ms' => 60000]);
$page->run('$db = new SelectCache\Database(...$login)', ['login' => $schema->login()]);
$hasLog = !Programs::usesStockMemcached();

/** The fewest in some rounds, since the first load the catalog, and a slow one finds its reading too old. */
$waits = fn (callable $steps) => min(array_map(fn (int $round) => $page->run(<<<'PHP'
    $before = SelectCache\stats()['waits'];
    foreach ($steps as $sql) {
        $db->query($sql);
    }
    return SelectCache\stats()['waits'] - $before;
    PHP, ['steps' => ['BEGIN', ...$steps($round), 'COMMIT']]), range(1, 10)));

expect($hasLog ? 1 : 0, $waits(fn () => [READ, 'SELECT n FROM other', READ]), 'reads');
$changes = $waits(fn ($round) => [READ, write(10 + $round)]);
echo $changes <= ($hasLog ? 1 : 2) ? "few waits\n" : "$changes waits to read, update and commit\n";
?>
--EXPECT--
few waits
