--TEST--
A pause outlasts flush_all and eviction, and still ends by resume
--FILE--
<?php
require __DIR__ . '/command.inc';

use Harness\{CacheServer, Programs, Time};
use Tests\Fixture;

use function Tests\{awaitHit, command, logToFile, otherProcess, show, write};

use const Tests\READ;

Time::control();
logToFile();
$losses = [
    'flush_all' => fn (CacheServer $server) => $server->command('flush_all'),
    'eviction' => function (CacheServer $server) {
        $server->command("ms sc:witness 8\r\nwitnesss");
        for ($round = 0; $round < 200; $round++) {
            $store = fn (int $n) => "ms sc:filler:$round:$n " . $n % 64 . " q\r\n" . str_repeat('x', $n % 64);
            $server->command(implode("\r\n", array_map($store, range(1, 1000))));
        }
        $server->command('mg sc:witness') === "EN\r\n" or print "Nothing was evicted.\n";
    },
];
// Stock memcached would otherwise set aside what has been read twice.
$flags = Programs::usesStockMemcached() ? ['-m', 8, '-o', 'no_lru_maintainer'] : ['-m', 8];
foreach ($losses as $name => $lose) {
    $servers = CacheServer::cluster(2, $flags);
    $schema = Fixture::schema(name: $name);
    $db = $schema->database();
    $read = fn () => $db->queryValue(READ);
    $isPaused = fn () => [$read(), str_contains(SelectCache\lastQuery()->reason, 'paused')];
    awaitHit($schema, $read);
    command(['pause']);
    show('paused', $isPaused());

    Time::advance(30);
    array_map($lose, $servers);
    // On stock memcached it is a host that has seen the pause that puts it back.
    Programs::usesStockMemcached() && array_map($read, [1, 2]);
    show("after $name, a new host", otherProcess('Database', $schema->login())->run(
        'return [$door->value($sql), str_contains(SelectCache\lastQuery()->reason, "paused")]',
        ['sql' => READ],
    ));
    $read();
    $schema->sql(write(6));
    show('and an old one', $isPaused());
    Time::advance(120);
    show('two minutes later', $isPaused());

    show('resume', command(['resume'])[0], $isPaused());
    Time::passRepeats();
    show('hits again', $read(), $read(), $schema->server->countDuring($read));
}
?>
--EXPECT--
paused: [5,true]
after flush_all, a new host: [5,true]
and an old one: [6,true]
two minutes later: [6,true]
resume: 0 [6,false]
hits again: 6 6 0
paused: [5,true]
after eviction, a new host: [5,true]
and an old one: [6,true]
two minutes later: [6,true]
resume: 0 [6,false]
hits again: 6 6 0
