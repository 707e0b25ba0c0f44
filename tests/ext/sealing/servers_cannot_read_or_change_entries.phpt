--TEST--
A cache server holds no row, query value or definition in clear, and an entry that was changed or moved is a miss
--INI--
selectcache.local_size=0
selectcache.shared_size=0
--FILE--
<?php
require __DIR__ . '/servers.inc';

use Harness\CacheServer;
use Tests\Fixture;

use function Tests\{awaitHit, replace, show, stored};

[$server] = CacheServer::cluster(1);
Fixture::eachDoor(function (Fixture $test) use ($server) {
    $test->door->query("UPDATE member SET private_column = 'private-row' WHERE name = 'private-ann'");
    $read = fn (string $name) => $test->door->value('SELECT private_column FROM member WHERE name = ?', [$name]);
    $memo = fn () => SelectCache\memoize("private-$test->name", fn () => [$read('private-ann')]);
    $all = fn () => [$read('private-ann'), $read('private-bob'), $memo()];
    $before = stored($server);
    show('hits', awaitHit($test->schema, $all));
    $everything = stored($server, '/:(?!summary)[a-z]+\d?[#:][^:]*$/');
    show('in clear', count(preg_grep('/private/', [...array_keys($everything), ...array_values($everything)])));

    $entries = array_diff_key(stored($server), $before);
    $values = array_values($entries);
    $changes = [
        'moved' => fn (array $values) => [...array_slice($values, 1), $values[0]],
        'a byte changed' => fn (array $values) => array_map(fn ($value) => ~$value[0] . substr($value, 1), $values),
        'cut short' => fn (array $values) => array_map(fn ($value) => substr($value, 0, 20), $values),
        'put back' => fn (array $values) => $values,
    ];
    foreach ($changes as $name => $change) {
        array_map(fn ($key, $value) => replace($server, $key, $value), array_keys($entries), $change($values));
        $reads = $test->schema->server->countDuring(function () use ($all, &$result) {
            $result = $all();
        });
        show($name, $result, $reads > 0 ? 'miss' : 'hit');
    }
}, <<<'SQL'
    CREATE TABLE member (name VARCHAR(20) PRIMARY KEY, private_column VARCHAR(20));
    INSERT INTO member VALUES ('private-ann', ''), ('private-bob', 'private-other');
    SQL);
?>
--EXPECT--
hits: ["private-row","private-other",["private-row"]]
in clear: 0
moved: ["private-row","private-other",["private-row"]] "miss"
a byte changed: ["private-row","private-other",["private-row"]] "miss"
cut short: ["private-row","private-other",["private-row"]] "miss"
put back: ["private-row","private-other",["private-row"]] "hit"
