--TEST--
A write's repeat spares rows from the server that took it, if nothing can be in between or assume_no_replicas is on
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{Door, Relay, Scratch, Time};
use Tests\Fixture;

use function Tests\{show, warm, write};

use const Tests\READ;

Time::control();
$schema = Fixture::schema();
$relay = new Relay($schema->server->port);
$direct = $schema->login();
$relayed = $relay->divert($schema);
$link = Scratch::file('other-path', '');
unlink($link);
symlink($schema->server->socket, $link);
$bySocket = ["mysql:unix_socket=$link;dbname=$schema->name", $schema->user, $schema->password];

$qty = 10;
$case = function (string $name, array $writer, array $reader, ?Closure $write = null) use ($schema, &$qty) {
    $outlasts = [];
    foreach (['Database', 'PDO emulated'] as $door) {
        [$writing, $reading] = [Door::open($door, $writer), Door::open($door, $reader)];
        $read = fn () => $reading->value(READ);
        warm($read);
        $write ? $write(write(++$qty)) : $writing->execute(write(++$qty));
        warm($read) == $qty || show('stale', $door);
        Time::passRepeats();
        $outlasts[] = $schema->server->countDuring($read) === 0;
    }
    show($name, ...$outlasts);
};

$case('both by its port', $direct, $direct);
$case('the reader by another path to its socket', $direct, $bySocket);
$case('the reader through a relay', $direct, $relayed);
$case('the writer through a relay', $relayed, $direct);
$case('invalidate() after an outside write', $direct, $direct, function (string $sql) use ($schema) {
    $schema->sql($sql);
    SelectCache\invalidate("$schema->name.item");
});
ini_set('selectcache.assume_no_replicas', '1');
$case('both through a relay, with the setting', $relayed, $relayed);
?>
--EXPECT--
both by its port: true true
the reader by another path to its socket: true true
the reader through a relay: false false
the writer through a relay: false false
invalidate() after an outside write: false false
both through a relay, with the setting: true true
