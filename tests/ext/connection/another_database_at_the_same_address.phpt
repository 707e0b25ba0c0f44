--TEST--
Rows, definitions and memoized values belong to the server that answers at an address, and not to the address
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{DatabaseServer, Door, PhpProcess, Relay, Time, Wait};
use Tests\Fixture;

use function Tests\{awaitHit, show, warm};

use const Tests\READ;

const SHELF = 'SELECT label FROM shelf WHERE id = 1';

Time::control();
$production = Fixture::schema(<<<'SQL'
    CREATE TRIGGER relabel AFTER DELETE ON item FOR EACH ROW UPDATE shelf SET label = 'emptied';
    SQL);
$staging = Fixture::schema('UPDATE item SET qty = 99', server: DatabaseServer::start());
$relay = new Relay($staging->server->port);
$login = $relay->divert($production);

// A process stands for a host, which reads through every door.
$host = function (string $sql = READ) use ($login): array {
    return PhpProcess::start()->run(<<<'PHP'
        foreach (Harness\Door::names() as $name) {
            $values[] = Harness\Door::open($name, $login)->value($sql);
        }
        return array_unique($values);
        PHP, ['login' => $login, 'sql' => $sql]);
};
show('staging', $host(), $host('DELETE FROM item WHERE id = 3'));
$relay->leadTo($production->server->port);
show('production', $host());
$sum = fn () => PhpProcess::start()->run(<<<'PHP'
    $db = new SelectCache\Database(...$login);
    $value = SelectCache\memoize('sum', fn () => $db->queryValue('SELECT SUM(qty) FROM item'));
    return [$value, SelectCache\lastMemo()->outcome->name];
    PHP, ['login' => $login]);
show('a memoized value', $sum(), $sum());
$host();
show('its second host has hits', $production->server->countDuring($host));
show('its trigger is known', $host(SHELF), $host('DELETE FROM item WHERE id = 3'), $host(SHELF));
$relay->leadTo($staging->server->port);
show('staging again', $host(), $sum());

$third = Fixture::schema('UPDATE item SET qty = 3', server: DatabaseServer::start());
$started = time();
$relay->leadTo($production->server->port);
$read = fn (string $name) => Door::open($name, $login)->value(READ);
$readAll = fn () => array_unique(array_map($read, Door::names()));
awaitHit($production, $readAll);
$old = Door::open('Database', $login);
$old->execute('SET @connected = 1');
$relay->leadTo($third->server->port);
Time::advance(2);
show('2 s after a failover', $readAll());
show('a connection from before it', warm(fn () => $old->value(READ)), $old->value(SHELF), $readAll(), $host(SHELF));

$memo = PhpProcess::start();
$memoized = fn () => $memo->run(<<<'PHP'
    $read = fn () => (new SelectCache\Database(...$login))->queryValue($sql);
    $value = SelectCache\memoize('qty', $read, login: $login);
    return [$value, SelectCache\lastMemo()->outcome->name];
    PHP, ['login' => $login, 'sql' => READ]);
Wait::until(fn () => $memoized() === [3, 'Hit'], 'a memoized value');
awaitHit($third, $readAll);
$third->sql('UPDATE item SET qty = 2');
Wait::until(fn () => time() > $started, 'a new second, by which a server tells its starts apart');
$third->server->restart();
Time::advance(2);
$meet = fn (string $sql) => $memo->run('return (new PDO(...$login))->query($sql)->fetchColumn()', ['sql' => $sql]);
show('2 s after a restart from a backup', $readAll(), $meet(READ), $memoized()[0]);

// The second read reaches the new server before its host has asked again.
foreach ([$production, $third, $production] as $turn => $schema) {
    $meet(READ);
    $relay->leadTo($schema->server->port);
    $meet(READ . " AND $turn = $turn");
    Time::advance(1.1);
    $earlier = $turn === 0 ? READ : READ . ' AND ' . ($turn - 1) . ' = ' . ($turn - 1);
    show('back and forth', $meet($earlier), $memoized()[0]);
}
?>
--EXPECT--
staging: [99] [null]
production: [5]
a memoized value: ["12","Miss"] ["12","Hit"]
its second host has hits: 0
its trigger is known: ["north"] [null] ["emptied"]
staging again: [99] ["198","Miss"]
2 s after a failover: [3]
a connection from before it: 5 "emptied" [3] ["north"]
2 s after a restart from a backup: [2] 2 2
back and forth: 5 5
back and forth: 2 2
back and forth: 5 5
