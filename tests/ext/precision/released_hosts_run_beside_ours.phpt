--TEST--
Hosts of the last release and of this one see each other's writes at once, on the cache servers of either
--SKIPIF--
<?php

require __DIR__ . '/skip_without_journals.inc';

Harness\Release::skipUnlessBuilt();
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/Trial.inc';

use Harness\{CacheServer, Door, PhpProcess, Release, Schema};
use Tests\Trial;

use function Tests\logToFile;

const STEPS = 150;
const READ_ALL = <<<'PHP'
    $hits = SelectCache\stats()['hits'];
    $values = array_map(fn ($id) => $door->value('SELECT qty FROM part WHERE id = ?', [$id]), [1 => 1, 2 => 2, 7 => 7]);
    return [$values, SelectCache\stats()['hits'] - $hits];
    PHP;

logToFile();
$schema = Schema::create(Trial::PARTS);
$random = new Random\Randomizer(new Random\Engine\Mt19937(1));
foreach (['our servers' => null, 'released servers' => Release::cacheServer()] as $label => $program) {
    $schema->sql(Trial::PART_ROWS);
    CacheServer::cluster(2, program: $program);
    $hosts = [];
    foreach ([null, Release::extension()] as $extension) {
        foreach (array_intersect(['Database', 'PDO native'], Door::names()) as $name) {
            $hosts[] = $host = PhpProcess::start(['error_log' => ini_get('error_log')], extension: $extension);
            // Two connections, since one whose write has changed nothing reads those rows afresh for a while.
            $host->run('$door = Harness\Door::open(...$with); $pen = Harness\Door::open(...$with)', [
                'with' => [$name, $schema->login()],
            ]);
        }
    }
    $truth = [1 => 5, 2 => 0, 7 => 7];
    $hits = array_fill(0, count($hosts), 0);
    $stale = 0;
    for ($step = 0; $step < STEPS; $step++) {
        // A host of this release writes first, and alone: a released host's write costs precision for a minute.
        $writer = $hosts[$random->getInt(0, $step < STEPS / 3 ? 0 : count($hosts) - 1)];
        $id = $random->pickArrayKeys($truth, 1)[0];
        $truth[$id] += $random->getInt(0, 1);
        $writer->run('$pen->execute("UPDATE part SET qty = ? WHERE id = ?", $with)', ['with' => [$truth[$id], $id]]);
        // Some sit out, so that a write of one release is followed by one of the other before they look again.
        foreach ($random->pickArrayKeys($hosts, 2) as $index) {
            foreach ([1, 2] as $again) {
                [$values, $newHits] = $hosts[$index]->run(READ_ALL);
                $stale += (int) ($values !== $truth);
                $hits[$index] += $newHits;
            }
        }
    }
    $who = min($hits) > STEPS / 2 ? 'every host' : 'not every host';
    echo "$label: $step writes, $stale stale, $who has hits\n";
}
?>
--EXPECT--
our servers: 150 writes, 0 stale, every host has hits
released servers: 150 writes, 0 stale, every host has hits
